-- Tweets at most 10 tokens longer than the average user's shortest.
select * from length_near_min(10)
