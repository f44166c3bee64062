-- A way in which the runs of study $1 are scored. Outside a study, each that was used.
select
    lookup,
    focus
from internal.studies
where study_id = $1
union
select
    used.lookup,
    null as focus
from (
    select lookup from internal.similarity_scores
    union
    select lookup from internal.change_scores
) as used
where $1 = 0
order by lookup
