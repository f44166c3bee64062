-- The next batch of `texts`: those in a range of $2 keys that starts at the first key after $1.
select
    text_key,
    text
from texts
where
    text_key > $1
    and text_key < $2 + (
        select min(later.text_key) from texts as later
        where later.text_key > $1
    )
