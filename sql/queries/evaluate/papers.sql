-- A study that does not average the same similarity sets as its paper, with both lists of sets.
-- Only the study $1, unless that is null.
select distinct
    studies.study,
    list_sort(list(sets.name)) as averaged,
    studies.paper_testsets
from internal.studies as studies
inner join internal.cohort_testsets as sets on studies.study_id = sets.study_id
where
    studies.study_id = coalesce($1, studies.study_id) and len(studies.paper_testsets) > 0
    and sets.kind = 'similarity' and sets.in_mean and not sets.is_synthetic
group by studies.study_id, studies.study, studies.paper_testsets
having averaged != studies.paper_testsets
order by all
