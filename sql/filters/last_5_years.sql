-- Tweets of the corpus's last five calendar years.
select * from last_years(5)
