-- A word of the chit-chat model.
create or replace view chat_words as select * from internal.chat_words
