-- A test set, and whether means over similarity sets count it.
--
-- A set is left out of the means when 90% of its rated pairs are also in smaller sets, or in an
-- older set of its own size. So the undivided WordSim-353 gives way to its two halves, and a second
-- copy of a set never counts twice, whatever the sets are called.
create or replace view testsets as
with sized as (
    select
        testsets.testset_id,
        testsets.name,
        testsets.kind,
        testsets.is_synthetic,
        testsets.origin,
        count(*) as n_items
    from internal.testsets as testsets
    inner join internal.testset_items as items on testsets.testset_id = items.testset_id
    group by all
),

pairs as (
    select
        sized.testset_id,
        first_value(sized.testset_id) over (
            partition by
                sized.is_synthetic,
                list_sort([lower(items.word), lower(items.other_word)]),
                items.gold
            order by sized.n_items, sized.testset_id
        ) as first_holder
    from sized
    inner join internal.testset_items as items on sized.testset_id = items.testset_id
    where sized.kind = 'similarity'
),

repeats as (
    select
        testset_id,
        count(*) filter (where first_holder != testset_id) / count(*) as share_repeated
    from pairs
    group by testset_id
)

select
    sized.name,
    sized.kind,
    sized.n_items,
    sized.is_synthetic,
    repeats.share_repeated < 0.9 as in_mean,
    sized.origin
from sized
left join repeats on sized.testset_id = repeats.testset_id
order by sized.kind, sized.name
