-- A row of internal.common_scores that is not outdated.
create or replace view internal.common_by_testset as
select
    scores.*,
    sets.is_synthetic
from internal.common_scores as scores
inner join internal.testsets as sets on scores.testset = sets.name
inner join internal.scoped_runs as runs
    on scores.study_id = runs.study_id and scores.model_id = runs.model_id
semi join internal.current_evidence as evidence
    on
        scores.study_id = evidence.study_id
        and runs.engine = evidence.engine
        and runs.settings = evidence.settings
        and scores.lookup = evidence.lookup
        and evidence.task = 'similarity'
