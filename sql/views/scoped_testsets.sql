-- The former name of internal.cohort_testsets.
create or replace view internal.scoped_testsets as select * from internal.cohort_testsets
