-- Tweets at least as long as the median of their region.
select * from length_quantile(0.5)
