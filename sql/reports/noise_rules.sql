-- One row is a noise rule, with its two thresholds and its SQL.
create or replace view noise_rules as
select
    rules.rule,
    min(limits.suspicious) as suspicious,
    min(limits.noisy) as noisy,
    regexp_extract(rules.source, '^-- (.*)', 1) as measure,
    rules.source as sql
from internal.noise_rules as rules
left join main.noise_thresholds as limits on rules.rule = limits.rule
group by rules.rule, rules.source
order by rules.rule
