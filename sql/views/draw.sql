-- A pseudo-random number in [0, 1) that depends only on its arguments. It uses MD5, because hash()
-- differs between versions of DuckDB.
create or replace macro draw(draw_purpose, draw_seed, draw_id) as
cast('0x' || left(
    md5(draw_purpose || ':' || cast(draw_seed as bigint) || ':' || draw_id), 13
) as bigint) / 4503599627370496
