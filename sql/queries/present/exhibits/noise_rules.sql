-- Noise rules
--
-- The filter without_noise applies these rules. Their word lists are in the table noise_words.
select
    * exclude (sql),
    (select count(*) > 0 from chat_topics) as has_chat_model
from noise_rules
where exists (
    select 1 from models
    where models.is_current and contains(models.selection_sql, 'judge_noise')
)
