-- The neighbours in one region of the first word that the demo planted.
with planted as (
    select min(word) as word from testset_items
    where testset = 'synthetic_change' and gold = 1
),

whole_regions as (
    select
        region,
        min(model_id) as model_id
    from models
    where filter = 'all_tweets' and is_current
    group by region
)

select
    planted.word,
    whole_regions.region,
    string_agg(near.word, ', ' order by near.similarity desc) as neighbours
from planted
cross join whole_regions
cross join neighbours(whole_regions.model_id, planted.word, k := 6) as near
group by all
order by whole_regions.region
