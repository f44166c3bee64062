-- Delete what was worked out under an earlier form of the profile $1 and would not go stale with
-- its models. Imported models never do, so they are scored again.
delete from internal.word_forms
where profile = $1;

delete from internal.classification_baselines
where profile = $1;

create or replace temp view imported as
select
    model_id,
    profile
from internal.runs
where profile_stamp is null;

delete from internal.similarity_scores
where model_id in (
    select imported.model_id from imported
    where imported.profile = $1
);

delete from internal.classification_scores
where model_id in (
    select imported.model_id from imported
    where imported.profile = $1
);
