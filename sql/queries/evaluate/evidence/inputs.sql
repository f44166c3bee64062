-- A digest of everything that the tables of evidence are computed from.
with inputs as (
    select concat_ws(' ', 'run', study_id, model_id) as input from internal.scoped_runs
    union all
    select concat_ws(' ', 'set', study_id, name, stamp, in_mean) from internal.scoped_testsets
    union all
    select concat_ws(' ', 'scores', study_id, engine, settings, lookup, task, stamp)
    from internal.evidence_inputs
)

select md5(coalesce(string_agg(input, chr(10) order by input), '')) from inputs
