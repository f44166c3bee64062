-- A filter whose models lack most words of a change set, for the lookup $1, and for the focus $2
-- and the grouping $3 unless those are null.
select distinct filter
from change_by_filter
where
    n_missing > n_words and lookup = $1
    and focus = coalesce($2, focus) and group_by = coalesce($3, group_by)
order by filter
