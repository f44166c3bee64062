-- The rows of the word $2 in the discoveries that used the models $1.
select discoveries.*
from discoveries
inner join internal.discovery_runs as runs on discoveries.discovery_id = runs.discovery_id
where runs.content = $1 and discoveries.word = $2
order by discoveries.focus, discoveries.discovery_id
