-- Why records were rejected
--
-- The view rejects has the records.
select
    regexp_replace(reason, '(?s) ''.*''', '') as cause,
    count(*) as n_records
from rejects
group by cause
order by n_records desc, cause asc
