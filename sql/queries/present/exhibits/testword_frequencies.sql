-- How common the test words are
--
-- A word's mean count in the models that combine so many filters. A count under the minimum is
-- taken as 0. Compare Figures 11 and 12 of Milovanović (2023).
select *
from testword_frequencies
