-- A text of a classification set, with its label.
create or replace view labelled_texts as
select
    testsets.name as testset,
    texts.* exclude (testset_id)
from internal.labelled_texts as texts
inner join internal.testsets as testsets on texts.testset_id = testsets.testset_id
