-- A region and its best current model under the profile $2: of the filter $1 if there is one, and
-- then the largest and latest. Only the regions $3, if any are named. The largest model is first.
select
    region,
    model_id
from models
where is_current and not is_control and profile = $2 and (len($3) = 0 or list_contains($3, region))
qualify
    row_number() over (partition by region order by filter = $1 desc, n_tokens desc, model_id desc)
    = 1
order by n_tokens desc, region asc
