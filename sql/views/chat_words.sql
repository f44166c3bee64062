-- One row is a word of the chit-chat model, with the probability that it comes from a chat topic.
create or replace view chat_words as select * from internal.chat_words
