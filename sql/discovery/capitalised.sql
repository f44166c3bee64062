-- A form with a capital that stands inside a sentence of the tweets in `grouped`, and how often.
with found as (
    select unnest(regexp_extract_all(text, '[.!?:]?\s+\p{Lu}[\p{L}-]*')) as piece
    from grouped
)

select
    trim(piece) as form,
    count(*) as n_uses
from found
-- One that follows a full stop or a line break starts a sentence.
where starts_with(piece, ' ') and not contains(piece, chr(10))
group by form
