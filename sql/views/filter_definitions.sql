-- A filter or a general form, with its source.
create or replace view filter_definitions as
select * exclude (stamp) from internal.filter_definitions
