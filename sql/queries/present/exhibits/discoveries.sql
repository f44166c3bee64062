-- The top 50 words of each discovery
--
-- q_value tests whether a word's contexts differ between the focus's authors and all other authors.
-- A word can differ because it is a local topic or a name, without having a new sense, so read its
-- tweets.
select
    discovery_id,
    focus,
    rank,
    word,
    score,
    q_value,
    n_uses,
    n_authors,
    top_author_share,
    is_name,
    neighbours,
    other_neighbours,
    controls,
    filter,
    group_by,
    regions,
    min_uses,
    profile,
    settings,
    seed
from discoveries
where rank <= 50
