-- One row is as in `classification_by_filter`, but from one study's seeds and test sets only.
-- Table 6 and Figure 1 of Li et al. (2017).
create or replace view study_classification as
select * from internal.cohort_classification
where study_id is not null
order by study, group_by, engine, settings, testset, position, group_name, pooling
