-- Tweets marked with a language's code, as in language('fr'). That takes in fr-CA too.
-- Needs: lang
create or replace macro language(code) as table
    select *
    from tweets
    where starts_with(replace(lang, '_', '-') || '-', lower(cast(code as varchar)) || '-')
