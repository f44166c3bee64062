-- How many cohorts, lookups and tasks have evidence from other scores than the current ones.
with stored as (
    select
        cohort_id,
        lookup,
        task,
        scores_stamp
    from internal.filter_effects
    union
    select
        cohort_id,
        lookup,
        'similarity' as task,
        scores_stamp
    from internal.common_scores
    union
    select
        cohort_id,
        lookup,
        'change' as task,
        scores_stamp
    from internal.change_evidence
)

select count(*)
from stored
inner join internal.evidence_inputs as inputs
    on
        stored.cohort_id = inputs.cohort_id
        and stored.lookup = inputs.lookup
        and stored.task = inputs.task
where stored.scores_stamp != inputs.scores_stamp
