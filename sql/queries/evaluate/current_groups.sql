-- A group that has a current model, or is the focus of a current discovery.
select
    group_by,
    group_name,
    is_compared
from internal.stamped_runs
where is_current and embedding_id is not null
union
select
    group_by,
    focus,
    true as is_compared
from internal.stamped_discoveries
where is_current
