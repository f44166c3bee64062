-- A digest of everything that the tables of evidence are drawn from.
with inputs as (
    select concat_ws(' ', 'run', study_id, model_id) as input from internal.scoped_runs
    union all
    select concat_ws(' ', 'set', study_id, name, stamp, in_mean) from internal.scoped_testsets
    union all
    select concat_ws(' ', 'study', study_id, lookup, focus) from internal.studies
    union all
    select concat_ws(' ', 'similarity', model_id, lookup, testset, testset_stamp)
    from internal.similarity_scores
    union all
    select distinct concat_ws(' ', 'change', model_ids, focus, lookup, testset, testset_stamp)
    from internal.change_scores
)

select md5(coalesce(string_agg(input, chr(10) order by input), '')) from inputs
