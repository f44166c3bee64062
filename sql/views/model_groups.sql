-- A set of current models that differ only in their region, whichever studies they are in.
create or replace view internal.model_groups as
select distinct * exclude (study_id) from internal.scoped_groups
