-- Two models, with the distances and frequencies of each test word that both know.
select
    model_a,
    model_b,
    lookup,
    list(struct_pack(word, distance, neighbour_distance, frequency_a, frequency_b)) as measured
from internal.change_distances
group by all
