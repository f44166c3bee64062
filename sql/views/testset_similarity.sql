-- One row is a row of internal.cohort_scores for a similarity set, in one panel, with the model's
-- scores on the common pairs of that panel's tier 1.
--
-- The panel 'filters' has every run but the controls. The panel 'samples' has the random samples.
create or replace view internal.testset_similarity as
select
    scores.*,
    panels.panel,
    common.spearman as common_spearman,
    common.pearson as common_pearson,
    common.n_pairs as n_common,
    common.items_id
from internal.cohort_scores as scores
inner join (values ('filters'), ('samples')) as panels (panel)
    on case panels.panel when 'samples' then scores.is_random_sample else not scores.is_control end
left join internal.common_scores as common
    on
        scores.scores_stamp = common.scores_stamp
        and scores.model_id = common.model_id
        and scores.testset = common.testset
        and panels.panel = common.panel
        and common.tier = 1
where scores.task = 'similarity' and (scores.is_scored or scores.study_id is not null)
