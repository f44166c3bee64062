-- A test set among those of one study, or, with a study_id of 0, among all of them.
--
-- A set is left out of the means when 90% of its rated pairs are also in smaller sets, or in an
-- older set of its own size. So the undivided WordSim-353 gives way to its two halves, and a second
-- copy of a set never counts twice, whatever the sets are called.
create or replace view internal.scoped_testsets as
with scopes as (
    select
        0 as study_id,
        name as testset
    from internal.testsets
    union all
    select * from internal.study_testsets
),

every_item as (
    select
        testset_id,
        gold
    from internal.testset_items
    union all by name
    select testset_id from internal.labelled_texts
),

sized as (
    select
        scopes.study_id,
        sets.*,
        count(*) as n_items,
        bool_or(items.gold not in (0, 1)) as is_graded
    from scopes
    inner join internal.testsets as sets on scopes.testset = sets.name
    inner join every_item as items on sets.testset_id = items.testset_id
    group by all
),

pairs as (
    select
        sized.study_id,
        sized.testset_id,
        first_value(sized.testset_id) over (
            partition by
                sized.study_id,
                sized.is_synthetic,
                least(lower(items.word), lower(items.other_word)),
                greatest(lower(items.word), lower(items.other_word)),
                items.gold
            order by sized.n_items, sized.testset_id
        ) as first_holder
    from sized
    inner join internal.testset_items as items on sized.testset_id = items.testset_id
    where sized.kind = 'similarity'
),

repeats as (
    select
        study_id,
        testset_id,
        count(*) filter (where first_holder != testset_id) / count(*) as share_repeated
    from pairs
    group by study_id, testset_id
)

select
    sized.*,
    repeats.share_repeated < 0.9 as in_mean
from sized
left join repeats on sized.study_id = repeats.study_id and sized.testset_id = repeats.testset_id
