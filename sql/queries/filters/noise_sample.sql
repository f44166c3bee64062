-- A random sample, under seed $2, of up to $1 distinct `texts`, normalised as for the noise rules.
with candidates as (
    select text
    from texts
    order by draw('chat', $2, text), text
    limit 4 * $1
),

normalised as (select distinct trim(noise_line(text)) as line from candidates)

select line
from normalised
where line != ''
order by draw('chat', $2, line), line
limit $1
