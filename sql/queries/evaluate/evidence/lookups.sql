-- A way in which the runs of study $1 are scored. Outside a study, each that was used.
with used as (
    select lookup from internal.similarity_scores
    union
    select lookup from internal.change_scores
),

ways as (
    select
        study_id,
        lookup,
        focus
    from internal.studies
    union all by name
    select
        0 as study_id,
        lookup
    from used
)

select
    lookup,
    focus
from ways
where study_id = $1
order by lookup
