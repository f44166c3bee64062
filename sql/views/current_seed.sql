-- One row is the seed that filters see. It is 0, except that training supplies each run's seed.
create or replace view current_seed as select 0 as run_seed;

create or replace macro run_seed() as (select run_seed from current_seed);
