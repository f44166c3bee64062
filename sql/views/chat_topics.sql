-- One row is a topic of the chit-chat model, which was learned from messages and tweets together.
create or replace view chat_topics as select * exclude (stamp) from internal.chat_topics
