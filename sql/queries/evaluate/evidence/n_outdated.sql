-- The number of comparisons whose evidence was computed from other scores than the current ones.
select count(*)
from internal.evidence_inputs as inputs
inner join internal.evidence_stamps as stamps
    on
        inputs.study_id = stamps.study_id
        and inputs.engine = stamps.engine
        and inputs.settings = stamps.settings
        and inputs.lookup = stamps.lookup
        and inputs.task = stamps.task
where inputs.stamp != stamps.stamp
