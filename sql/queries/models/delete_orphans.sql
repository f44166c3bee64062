-- Delete the scores, results and vectors that belong to no run and no discovery.
delete from internal.discovered_words
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);

delete from internal.discovered_examples
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);

delete from internal.discovery_scores
where discovery_id not in (select runs.discovery_id from internal.discovery_runs as runs);

delete from internal.similarity_scores
where model_id not in (select runs.model_id from internal.runs as runs);

delete from internal.classification_scores
where model_id not in (select runs.model_id from internal.runs as runs);

delete from internal.change_distances
where
    model_a not in (select runs.model_id from internal.runs as runs)
    or model_b not in (select runs.model_id from internal.runs as runs);

delete from internal.change_scores
where not list_has_all(
    (select coalesce(list(runs.model_id), []) from internal.runs as runs), model_ids
);

delete from internal.embeddings
where content not in (
    select runs.content from internal.runs as runs
    union all
    select unnest([discoveries.content, discoveries.pooled_content]) as content
    from internal.discovery_runs as discoveries
);

delete from internal.phrases
where embedding_id not in (select kept.embedding_id from internal.embeddings as kept);

delete from internal.vectors
where embedding_id not in (select kept.embedding_id from internal.embeddings as kept);
