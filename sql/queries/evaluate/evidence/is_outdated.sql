-- Whether any stored evidence comes from other scores than the current ones.
with stored as (
    select * from internal.filter_effects
    union all by name
    select
        *,
        'similarity' as task
    from internal.common_scores
    union all by name
    select
        *,
        'change' as task
    from internal.change_evidence
)

select count(*) > 0
from stored
inner join internal.evidence_inputs as inputs
    on
        stored.cohort_id = inputs.cohort_id
        and stored.lookup = inputs.lookup
        and stored.task = inputs.task
where stored.scores_stamp != inputs.scores_stamp
