-- A study that does not average the same similarity sets as its paper, with both lists of sets.
-- Only the study $1, unless that is null.
with averaged as (
    select
        study_id,
        list_sort(list(name)) as names
    from internal.cohort_testsets
    where kind = 'similarity' and in_mean and not is_synthetic
    group by study_id
)

select distinct
    studies.study,
    averaged.names,
    studies.paper_testsets
from internal.studies as studies
inner join averaged on studies.study_id = averaged.study_id
where
    studies.study_id = coalesce($1, studies.study_id)
    and len(studies.paper_testsets) > 0
    and averaged.names != studies.paper_testsets
order by all
