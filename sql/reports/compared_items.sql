-- One row is a pair or a word of a test set, among the items that an `items_id` stands for.
create or replace view compared_items as
with used as (
    select
        * exclude (positions),
        unnest(positions) as position
    from internal.compared_items
)

select
    used.items_id,
    used.testset,
    items.* exclude (testset_id)
from used
inner join internal.testsets as sets on used.testset = sets.name and used.testset_stamp = sets.stamp
inner join internal.testset_items as items
    on sets.testset_id = items.testset_id and used.position = items.position
order by used.items_id, used.testset, items.position
