-- Names that differ only in letter case are one region, spelled as its first source mostly does.
create or replace view internal.regions as
select distinct
    spelling,
    case
        when lower(spelling) = 'unknown' then 'unknown'
        else first_value(spelling) over (
            partition by lower(spelling) order by source_id asc, n_tweets desc, spelling asc
        )
    end as region
from internal.spellings
