-- A test set on which the runs of study $1 are compared.
select name
from internal.scoped_testsets
where study_id = $1 and in_mean is not false and kind != 'classification'
order by name
