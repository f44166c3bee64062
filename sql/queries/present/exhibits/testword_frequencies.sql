-- Frequencies of the test words
--
-- Each point is a word's mean count in the models whose selections combine the given number of
-- filters. A count below the minimum count is taken as 0. Compare Figures 11 and 12 of Milovanović
-- (2023).
select *
from testword_frequencies
