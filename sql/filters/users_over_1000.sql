-- Tweets of users who have more than 1,000.
select * from users_between(1001, null)
