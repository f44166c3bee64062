-- A content that has a model, or a reason why there is none for every run that asks for it.
select content from internal.embeddings
union
select content from internal.runs
group by content
having count(reason) = count(*)
