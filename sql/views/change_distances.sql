-- One row is a test word's distance between two models. `model_a` is the lower id.
--
-- - `distance`: the cosine distance after the models are aligned on their `n_shared` words.
-- - `neighbour_distance`: the share of the word's nearest neighbours that differ.
-- - `frequency_a`, `frequency_b`: the word's share of each model's tokens.
create or replace view change_distances as select * from internal.change_distances
