-- One row is a spelling of a region. Spellings that differ only in letter case are one region,
-- which is named by the most common spelling in the first source that has it.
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
