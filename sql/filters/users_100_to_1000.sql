-- Tweets of users who have 100 to 1,000, inclusive.
select * from users_between(100, 1000)
