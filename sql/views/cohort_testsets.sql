-- One row is a test set of a study or, where study_id is null, of the whole database.
--
-- in_mean is false for a similarity set if 90% of its rated pairs are also in smaller sets, or in
-- an older set of the same size. So means use the two halves of WordSim-353 and not the whole, and
-- never count two copies of a set, whatever the sets are called.
create or replace view internal.cohort_testsets as
with members as (
    select * from internal.study_testsets
    union all by name
    select name as testset from internal.testsets
),

items as (
    select * from internal.testset_items
    union all by name
    select testset_id from internal.labelled_texts
),

sizes as (
    select
        testset_id,
        count(*) as n_items,
        bool_or(gold not in (0, 1)) as is_graded
    from items
    group by testset_id
),

sets as (
    select
        members.study_id,
        testsets.*,
        sizes.* exclude (testset_id)
    from members
    inner join internal.testsets as testsets on members.testset = testsets.name
    inner join sizes on testsets.testset_id = sizes.testset_id
),

pairs as (
    select
        sets.study_id,
        sets.testset_id,
        sets.testset_id != first_value(sets.testset_id) over (
            partition by
                sets.study_id,
                sets.is_synthetic,
                least(lower(items.word), lower(items.other_word)),
                greatest(lower(items.word), lower(items.other_word)),
                items.gold
            order by sets.n_items, sets.testset_id
        ) as is_repeated
    from sets
    inner join internal.testset_items as items on sets.testset_id = items.testset_id
    where sets.kind = 'similarity'
)

select
    sets.*,
    avg(cast(pairs.is_repeated as integer)) < 0.9 as in_mean
from sets
left join pairs
    on sets.study_id is not distinct from pairs.study_id and sets.testset_id = pairs.testset_id
group by all
