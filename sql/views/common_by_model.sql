-- A model's mean over test sets on the common pairs of one tier.
create or replace view internal.common_by_model as
select
    study_id,
    panel,
    tier,
    model_id,
    lookup,
    is_synthetic,
    items_id,
    avg(spearman order by testset) as spearman,
    avg(pearson order by testset) as pearson,
    cast(sum(n_pairs) as integer) as n_pairs,
    string_agg(testset, ', ' order by testset) as testsets
from internal.common_by_testset
group by all
