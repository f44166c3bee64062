-- A number in [0, 1), fixed by its arguments. MD5 is the same in every DuckDB; hash() is not.
create or replace macro draw(draw_purpose, draw_seed, draw_id) as
cast('0x' || left(
    md5(draw_purpose || ':' || cast(draw_seed as bigint) || ':' || draw_id), 13
) as bigint) / 4503599627370496
