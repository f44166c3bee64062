-- Delete what belongs to no discovery.
delete from internal.discovered_words
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);

delete from internal.discovered_examples
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);

delete from internal.discovery_scores
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);
