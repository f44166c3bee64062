-- A test word's distance between the models of two regions.
create or replace view change_distances as select * from internal.change_distances
