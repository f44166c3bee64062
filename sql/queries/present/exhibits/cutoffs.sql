-- Where the length filters cut
--
-- statistic is the value before rounding. Compare Table 5 of Milovanović (2023).
select *
from length_cutoffs
