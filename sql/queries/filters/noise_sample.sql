-- One of the $1 distinct lines of `texts` that the seed $2 draws first, as the rules read it.
with firsts as (
    select text
    from texts
    order by draw('chat', $2, text), text
    limit 4 * $1
),

spaced as (select distinct trim(noise_line(text)) as line from firsts)

select line
from spaced
where line != ''
order by draw('chat', $2, line), line
limit $1
