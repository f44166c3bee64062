-- Regions
--
-- total_length is the number of tokens before cleaning. Compare Table 1 of Milovanović (2023).
select *
from corpus_by_region
