-- At most 1,000 tweets a user, drawn at random.
select * from cap(1000)
