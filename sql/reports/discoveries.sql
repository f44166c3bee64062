-- One row is a word of a current discovery, ranked by how differently the focus uses it.
--
-- - `score`: `vector_score + context_score`, which are `distance` and `context_z` standardised.
-- - `q_value`: the false discovery rate at this `context_z`. It tests the contexts, not the rank.
-- - `n_uses`, `n_authors`, `top_author_share`: in the focus. `by_group` has them for every group.
-- - `is_name`: whether `capitalised_share`, of uses with a capital inside a sentence, is over half.
-- - `neighbours`, `other_neighbours`: its nearest words in the focus, and in the other groups.
create or replace view discoveries as
with words as (
    select
        words.*,
        runs.* exclude (discovery_id),
        list_extract(words.by_group, list_position(cast(runs.group_names as varchar[]), runs.focus))
            as in_focus
    from internal.discovered_words as words
    inner join internal.stamped_discoveries as runs on words.discovery_id = runs.discovery_id
    where runs.is_current
)

select
    focus,
    word,
    rank,
    score,
    q_value,
    struct_extract(in_focus, 'n_uses') as n_uses,
    struct_extract(in_focus, 'n_authors') as n_authors,
    struct_extract(in_focus, 'top_author_share') as top_author_share,
    capitalised_share > 0.5 as is_name,
    neighbours,
    other_neighbours,
    vector_score,
    context_score,
    distance,
    context_z,
    capitalised_share,
    by_group,
    controls,
    group_by,
    filter,
    cast(regions as varchar[]) as regions,
    profile,
    settings,
    seed,
    min_uses,
    discovery_id
from words
order by discovery_id, rank
