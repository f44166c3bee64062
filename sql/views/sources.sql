-- One row is one loading of a file, with what became of its records.
--
-- - `mapping`: the column that each field was taken from.
-- - `n_skipped`: retweets, which `n_retweets` counts, and records that are not posts.
create or replace view sources as
select
    source_id,
    path,
    format,
    region,
    n_read,
    n_stored,
    n_duplicate,
    n_retweets + n_notices as n_skipped,
    n_rejected,
    n_retweets,
    is_cut_off,
    mapping,
    options,
    ingested_at
from internal.sources
