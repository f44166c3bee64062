-- The stamps that a current result's `filter_stamps` are among.
create or replace view internal.current_stamps as
with stamped as (
    select stamp from internal.filter_definitions
    union all
    select stamp from internal.input_stamps
)

select list(stamp) as stamps from stamped
