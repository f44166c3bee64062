-- One row is a run of a cohort, one of the cohort's test sets and a lookup, with the run's
-- similarity scores if it has any. For a change set, `foci` are those that have been scored.
--
-- scores_stamp is a digest of all the cohort's scores on one task with one lookup. Every score
-- affects the common pairs, the pooled variance and the correction for multiple tests, so evidence
-- stores this stamp and is shown only while the stamp is unchanged.
create or replace view internal.cohort_scores as
with scores as (
    select
        [model_id] as model_ids,
        * exclude (model_id, cosines)
    from internal.similarity_scores
    union all by name
    select
        model_ids,
        testset,
        testset_stamp,
        lookup,
        list_sort(list(distinct focus)) as foci
    from internal.change_scores
    group by all
),

joined as (
    select
        runs.* exclude (lookup),
        lookups.lookup,
        sets.kind as task,
        sets.name as testset,
        sets.stamp as testset_stamp,
        sets.is_synthetic,
        sets.in_mean,
        scores.* exclude (model_ids, testset, testset_stamp, lookup),
        scores.lookup is not null as is_scored
    from internal.cohort_runs as runs
    inner join (values ('profile'), ('as typed')) as lookups (lookup)
        on coalesce(runs.lookup, lookups.lookup) = lookups.lookup
    inner join internal.cohort_testsets as sets on runs.study_id is not distinct from sets.study_id
    left join scores
        on
            case when sets.kind = 'change' then runs.model_ids else [runs.model_id] end
            = scores.model_ids
            and sets.name = scores.testset
            and sets.stamp = scores.testset_stamp
            and lookups.lookup = scores.lookup
)

select
    *,
    -- A sum of digests does not depend on the order of the rows.
    cast(sum(
        case when is_scored and in_mean is not false then cast('0x' || left(md5(concat_ws(
            ' ', cohort_id, model_id, recipe_id, filter, focus, lookup, testset, testset_stamp,
            array_to_string(foci, chr(10))
        )), 15) as bigint) end
    ) over (partition by cohort_id, study_id, lookup, task) as varchar) as scores_stamp
from joined
