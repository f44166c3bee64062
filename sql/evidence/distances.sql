-- Two current models, and what was measured of each test word between them.
select
    model_a,
    model_b,
    lookup,
    list(struct_pack(word, distance, neighbour_distance, frequency_a, frequency_b)) as measured
from internal.change_distances
where
    model_a in (
        select models.model_id from models
        where models.is_current
    )
group by all
