-- A comparison whose evidence was computed from exactly the scores that are current now.
create or replace view internal.current_evidence as
select * from internal.evidence_stamps
intersect
select * from internal.evidence_inputs
