-- Store the rows of `distances` that are new. A word may be in several test sets, and a pair of
-- models in several groups.
insert into internal.change_distances by name
select distinct on (distances.word, distances.model_a, distances.model_b) distances.*
from distances
anti join internal.change_distances as stored
    on
        distances.word = stored.word
        and distances.model_a = stored.model_a
        and distances.model_b = stored.model_b
        and distances.lookup = stored.lookup
