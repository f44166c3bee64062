-- Two models, and what was measured of each test word between them.
select
    model_a,
    model_b,
    lookup,
    list(struct_pack(word, distance, neighbour_distance, frequency_a, frequency_b)) as measured
from internal.change_distances
group by all
