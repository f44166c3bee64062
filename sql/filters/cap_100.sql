-- At most 100 tweets a user, drawn at random.
select * from cap(100)
