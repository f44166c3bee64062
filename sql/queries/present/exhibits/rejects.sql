-- Why records were rejected
--
-- The records themselves are in the view rejects.
select
    regexp_replace(reason, '(?s) ''.*''', '') as cause,
    count(*) as n_records
from rejects
group by cause
order by n_records desc, cause asc
