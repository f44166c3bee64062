-- One row per stray year (a year that first_years and last_years ignore), with its tweet count.
select
    year(created_at) as year,
    count(*) as n_tweets
from tweets
where
    year(created_at) < (select min(year(earliest.created_at)) from first_years(1) as earliest)
    or year(created_at) > (select max(year(latest.created_at)) from last_years(1) as latest)
group by all
order by year
