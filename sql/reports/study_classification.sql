-- A study's selection in one region with one pooling on a labelled set: the mean over its seeds.
-- Table 6 and Figure 1 of Li et al. (2017).
create or replace view study_classification as
select * from internal.cohort_classification
where study_id is not null
order by study, group_by, engine, settings, testset, position, group_name, pooling
