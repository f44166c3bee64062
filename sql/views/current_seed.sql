-- The seed that filters see: 0, unless a query shadows this view with a CTE, as training does.
create or replace view current_seed as select 0 as run_seed;

create or replace macro run_seed() as (select run_seed from current_seed);
