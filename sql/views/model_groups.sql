-- The former name of internal.comparisons.
create or replace view internal.model_groups as select * from internal.comparisons
