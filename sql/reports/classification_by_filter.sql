-- A selection in one region with one pooling on a labelled set: the mean over its seeds.
create or replace view classification_by_filter as
select * exclude (study_id)
from internal.scoped_classification
where study_id = 0
order by
    testset asc, pooling asc, accuracy desc, filter asc, region asc, profile asc, engine asc,
    settings asc
