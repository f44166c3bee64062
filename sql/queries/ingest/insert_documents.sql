-- Store the paragraphs and rejects that are staged, and count them for their sources.
create temp view identified as
select
    *,
    md5(
        row_number() over (partition by source_id, md5(text) order by arrival) || ':' || text
    ) as digest
from staged_paragraphs;

create temp table places as select * exclude (text) from identified;

create temp table arrivals as
select
    min(places.arrival) as arrival,
    places.digest
from places
anti join internal.documents as stored on places.digest = stored.digest
group by places.digest;

insert into internal.documents by name
select
    (select canen_db.last_document_key from internal.canen_db as canen_db)
    + staged_paragraphs.arrival as document_key,
    arrivals.digest,
    staged_paragraphs.text
from staged_paragraphs
inner join arrivals on staged_paragraphs.arrival = arrivals.arrival
order by document_key;

update internal.canen_db
set last_document_key = last_document_key + (select count(*) from places);

insert into internal.document_places by name
select * exclude (arrival) from places;

insert into internal.rejects by name
select * from staged_rejects;

insert into internal.sources by name
with stored as (
    select
        places.source_id,
        count(*) as n_stored
    from places
    semi join arrivals on places.arrival = arrivals.arrival
    group by places.source_id
)

select
    files.* exclude (n_paragraphs),
    files.n_paragraphs + files.n_rejected as n_read,
    coalesce(stored.n_stored, 0) as n_stored,
    files.n_paragraphs - coalesce(stored.n_stored, 0) as n_duplicate,
    0 as n_retweets,
    0 as n_notices,
    0 as n_characters,
    timezone('UTC', now()) as ingested_at
from staged_files as files
left join stored on files.source_id = stored.source_id
order by files.source_id;
