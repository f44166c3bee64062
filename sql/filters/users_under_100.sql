-- Tweets of users who have fewer than 100.
select * from users_between(1, 99)
