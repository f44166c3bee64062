-- One row, with the stamps of all inputs in a list.
create or replace view internal.current_stamps as
select list(stamp) as stamps from internal.input_stamps
