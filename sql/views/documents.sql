-- One row is a paragraph of general text, with the source and position where it first occurred.
create or replace view documents as
with first_places as (
    select
        digest,
        min(source_id) as source_id,
        arg_min(position, source_id) as position
    from internal.document_places
    group by digest
)

select
    documents.document_key,
    documents.text,
    first_places.source_id,
    first_places.position
from internal.documents as documents
inner join first_places on documents.digest = first_places.digest
