-- Lengths
--
-- Tokens are counted before cleaning. The longest thousandth of each region is left out.
select
    region,
    length,
    n_tweets,
    share
from corpus_by_length
where cumulative_share - share < 0.999
