-- Tweets of the corpus's first five calendar years.
select * from first_years(5)
