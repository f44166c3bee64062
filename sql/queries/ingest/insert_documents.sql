-- Store the paragraphs in staged_rows, and add a source for each file in staged_files.

-- The digest includes the paragraph's occurrence number within its file. So loading a file again
-- adds nothing, but repeats within a file are kept.
create temp table places as
select
    document_key,
    source_id,
    position,
    md5(
        row_number() over (partition by source_id, md5(text) order by document_key) || ':' || text
    ) as digest
from staged_rows;

create temp table new_documents as
select
    places.digest,
    min(places.document_key) as document_key,
    min(places.source_id) as source_id
from places
anti join internal.documents as stored on places.digest = stored.digest
group by places.digest;

insert into internal.documents by name
select
    new_documents.document_key,
    new_documents.digest,
    staged_rows.text
from staged_rows
inner join new_documents on staged_rows.document_key = new_documents.document_key
order by new_documents.document_key;

insert into internal.document_places by name
select * exclude (document_key) from places;

insert into internal.sources by name
with counts as (
    select
        source_id,
        count(*) as n_stored
    from new_documents
    group by source_id
)

select
    files.* exclude (n_paragraphs),
    files.n_paragraphs + files.n_rejected as n_read,
    coalesce(counts.n_stored, 0) as n_stored,
    files.n_paragraphs - coalesce(counts.n_stored, 0) as n_duplicate,
    0 as n_retweets,
    0 as n_notices,
    0 as n_characters,
    timezone('UTC', now()) as ingested_at
from staged_files as files
left join counts on files.source_id = counts.source_id
order by files.source_id;
