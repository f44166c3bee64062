-- A word of a current discovery, ranked by how differently the focus uses it.
--
-- n_uses, n_authors and top_author_share are the focus's, and by_group has every group's.
create or replace view discoveries as
with words as (
    select
        words.*,
        runs.* exclude (discovery_id),
        list_extract(words.by_group, list_position(cast(runs.group_names as varchar[]), runs.focus))
            as own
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
    struct_extract(own, 'n_uses') as n_uses,
    struct_extract(own, 'n_authors') as n_authors,
    struct_extract(own, 'top_author_share') as top_author_share,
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
