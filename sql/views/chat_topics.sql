-- A topic of the chit-chat model.
create or replace view chat_topics as select * exclude (stamp) from internal.chat_topics
