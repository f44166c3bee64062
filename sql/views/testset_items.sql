-- A line of a similarity or change set.
create or replace view testset_items as
select
    testsets.name as testset,
    items.* exclude (testset_id)
from internal.testset_items as items
inner join internal.testsets as testsets on items.testset_id = testsets.testset_id
