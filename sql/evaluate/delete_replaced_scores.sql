-- Delete the change scores that have been computed again by a later revision of the method.
delete from internal.change_scores as older
using (
    select distinct
        model_ids,
        focus,
        testset,
        testset_stamp,
        lookup,
        revision
    from internal.change_scores
) as newer
where
    older.model_ids = newer.model_ids
    and older.focus = newer.focus
    and older.testset = newer.testset
    and older.testset_stamp = newer.testset_stamp
    and older.lookup = newer.lookup
    and older.revision < newer.revision
