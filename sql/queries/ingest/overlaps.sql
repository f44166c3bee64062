-- Each set of regions that share tweets, counting tweets with a copy in a new source (id >= $1).
with shared as (
    select list_sort(list(region)) as regions
    from internal.region_overlaps
    group by first_key
    having max(source_id) >= $1
)

select
    array_to_string(regions, ' and ') as regions,
    count(*) as n_tweets
from shared
group by all
order by n_tweets desc, regions asc
