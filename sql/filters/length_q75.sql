-- Tweets at least as long as the upper quartile of their region.
select * from length_quantile(0.75)
