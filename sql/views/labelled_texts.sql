-- One row is a text of a classification set. `split` is null if the set is cross-validated.
create or replace view labelled_texts as
select
    testsets.name as testset,
    texts.* exclude (testset_id)
from internal.labelled_texts as texts
inner join internal.testsets as testsets on texts.testset_id = testsets.testset_id
