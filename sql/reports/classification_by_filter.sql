-- One row is a selection in one group with one pooling on a classification set: the mean of its
-- seeds' rows of `classification_scores`.
create or replace view classification_by_filter as
select * exclude (study, position, study_id, selection)
from internal.cohort_classification
where study_id is null
order by
    group_by asc, testset asc, pooling asc, accuracy desc, filter asc, group_name asc, profile asc,
    engine asc, settings asc
