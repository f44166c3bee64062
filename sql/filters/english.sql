-- Tweets marked as English, and those that state no language.
-- Trusts: lang
select *
from tweets
where lang is null or regexp_full_match(lang, '(?:en|eng|english)(?:[-_].*)?')
