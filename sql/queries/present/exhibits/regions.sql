-- Regions
--
-- total_length counts tokens before any cleaning. Compare Table 1 of Milovanović (2023).
select *
from corpus_by_region
