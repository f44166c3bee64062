-- One row is one of the `k` words nearest to a word in a model, by cosine, as in
-- `neighbours(1, 'chalet', k := 5)`. A word that is not in the model's `vectors` gives no rows.
create or replace macro neighbours(of_model, of_word, k := 10) as table
-- Columns are renamed so that a caller's own model_id or word is not mistaken for them.
    with known as (
        select
            model_id as known_model,
            word as known_word,
            count as known_count,
            vector as known_vector
        from main.vectors
    ),

    candidates as not materialized (
        select * from known
        where known_model = of_model
    ),

    nearest as (
        select
            others.known_word,
            others.known_count,
            list_cosine_similarity(others.known_vector, asked.known_vector) as cosine
        from candidates as others
        cross join candidates as asked
        where asked.known_word = of_word and others.known_word != asked.known_word
    )

    select
        known_word as word,
        cosine as similarity,
        known_count as count
    from nearest
    qualify row_number() over (order by cosine desc, known_word asc) <= k
    order by cosine desc, known_word asc
