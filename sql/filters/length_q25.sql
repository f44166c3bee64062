-- Tweets at least as long as the lower quartile of their region.
select * from length_quantile(0.25)
