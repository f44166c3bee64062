-- Every tweet.
select * from tweets
