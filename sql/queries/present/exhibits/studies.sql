-- Studies
select *
from studies
