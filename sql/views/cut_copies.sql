-- One row is a file that may be cut off in its last row, with a longer copy of that file: a source
-- that has the same path or the same first lines.
create or replace view internal.cut_copies as
select
    cut.source_id as cut_id,
    whole.source_id as whole_id,
    cut.open_position as position
from internal.sources as cut
inner join internal.sources as whole
    on
        (cut.opening = whole.opening or cut.path = whole.path)
        and lower(coalesce(cut.region, '')) = lower(coalesce(whole.region, ''))
where cut.open_position is not null and cut.n_characters < whole.n_characters
