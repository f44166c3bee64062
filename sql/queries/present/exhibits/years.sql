-- Tweets by year
--
-- Years are in UTC. Tweets with no date appear only in the table. Compare Table 4 of Milovanović
-- (2023).
select *
from corpus_by_year
