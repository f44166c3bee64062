-- One row is a current model's mean word similarity over the real, or the synthetic, test sets.
--
-- - `spearman`, `pearson`: on the pairs that the model knows. `oov_pct` is the percentage left out.
-- - `common_spearman`, `common_pearson`: on the `n_common` pairs that all the group's filters in
--   tier 1 know. They are null for a model outside that tier.
-- - `testsets`: the sets that are averaged. A set with an undefined correlation is left out.
create or replace view similarity_by_model as
select * exclude (panel) from internal.model_similarity
where panel = 'filters'
order by model_id, lookup, is_synthetic
