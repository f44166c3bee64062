-- Tweets at most 10 tokens shorter than the average user's longest.
select * from length_near_max(10)
