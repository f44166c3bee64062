-- The stamp of all the current scores that are compared with one another: those on one task, of
-- the models of one study (or, with a study_id of 0, of all) that were trained in one way.
--
-- Every score in a comparison bears on the common pairs, the pooled variance and the correction
-- for multiple tests. So when one score comes or goes, all of that evidence is outdated.
create or replace view internal.evidence_inputs as
with scored as (
    select
        runs.study_id,
        runs.engine,
        runs.settings,
        runs.filter,
        'similarity' as task,
        cast(scores.model_id as varchar) as subject,
        scores.lookup,
        scores.testset,
        scores.testset_stamp
    from internal.similarity_scores as scores
    inner join internal.scoped_runs as runs on scores.model_id = runs.model_id
    union all
    select distinct
        compared.study_id,
        compared.engine,
        compared.settings,
        compared.filter,
        'change' as task,
        concat_ws(' ', array_to_string(scores.model_ids, ' '), scores.focus) as subject,
        scores.lookup,
        scores.testset,
        scores.testset_stamp
    from internal.change_scores as scores
    inner join internal.scoped_groups as compared on scores.model_ids = compared.model_ids
),

inputs as (
    select
        scored.*,
        concat_ws(' ', scored.subject, scored.filter, sets.name, sets.stamp, studies.focus) as input
    from scored
    inner join internal.scoped_testsets as sets
        on
            scored.study_id = sets.study_id
            and scored.testset = sets.name
            and scored.testset_stamp = sets.stamp
    left join internal.studies as studies on scored.study_id = studies.study_id
    where sets.in_mean is not false and scored.lookup = coalesce(studies.lookup, scored.lookup)
)

select
    study_id,
    engine,
    settings,
    lookup,
    task,
    md5(string_agg(input, chr(10) order by input)) as stamp
from inputs
group by study_id, engine, settings, lookup, task
