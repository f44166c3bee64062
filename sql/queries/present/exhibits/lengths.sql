-- Tweet lengths
--
-- Tokens are counted before cleaning. The longest 0.1% of each region's tweets are left out.
select * exclude (cumulative_share)
from corpus_by_length
where cumulative_share - share < 0.999
