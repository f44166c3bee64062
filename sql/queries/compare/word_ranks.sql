-- The rows of the word $2 in the discoveries that used the models $1.
select
    discoveries.*,
    count(*) over (partition by discoveries.discovery_id) as n_ranked
from discoveries
inner join internal.discovery_runs as runs on discoveries.discovery_id = runs.discovery_id
where runs.content = $1
qualify discoveries.word = $2
order by discoveries.focus, discoveries.discovery_id
