-- One of `texts` among the $2 keys that follow key $1. Gaps between keys are jumped.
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
