-- A region that has fewer than three authors, as when each account's file was loaded as a region.
select region
from corpus_by_region
where n_users < 3
order by region
