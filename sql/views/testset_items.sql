-- One row is a pair of a similarity set or a word of a change set. `gold` is the right answer.
create or replace view testset_items as
select
    testsets.name as testset,
    items.* exclude (testset_id)
from internal.testset_items as items
inner join internal.testsets as testsets on items.testset_id = testsets.testset_id
