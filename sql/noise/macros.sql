-- A text as the rules read it: lower-case words between spaces, with no links, mentions or
-- apostrophes. A currency sign is a word.
create or replace macro noise_line(raw_text) as
' ' || regexp_replace(
    regexp_replace(
        replace(replace(lower(raw_text), '''', ''), '’', ''), '([$£€])', ' \1 ', 'g'
    ),
    ' ?(?:https?://\S+ ?|@\w+ ?|[^\pL\pM\pN$£€ ] ?)+| {2,}', ' ', 'g'
) || ' ';

-- What a rule says of a measure. With no measure it abstains, which is null.
create or replace macro noise_level(of_rule, of_measure) as
case
    when
        of_measure >= (
            select min(limits.noisy) from main.noise_thresholds as limits
            where limits.rule = of_rule  -- noqa: RF03
        )
        then 'noisy'
    when
        of_measure >= (
            select min(limits.suspicious) from main.noise_thresholds as limits
            where limits.rule = of_rule  -- noqa: RF03
        )
        then 'suspicious'
    when of_measure is not null then 'normal'
end;

create or replace macro is_noise(n_noisy, n_suspicious) as n_noisy >= 1 or n_suspicious >= 2;
