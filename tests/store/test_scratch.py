from canen_db.store import scratch
from tests.making import write


def test_a_sweep_deletes_only_abandoned_folders(corpus):
    def folder(suffix):
        (path := corpus.path.with_name(corpus.path.name + suffix)).mkdir()
        return write(path, "ids.bin", "tokens").parent

    abandoned, spilled = folder(".tmp-0123456789ab"), folder(".tmp-spill-0123456789ab")
    users_backup, other_databases = folder(".tmp-backup"), folder(".old.tmp-0123456789ab")
    with corpus._db.scratch() as live:
        write(live, "ids.bin", "tokens")
        scratch.sweep(corpus.path)
        assert [path.exists() for path in (live / "ids.bin", abandoned, spilled)] == [
            True,
            False,
            True,
        ]
    corpus.add_filter("any_write", "true")
    assert set(corpus.path.parent.iterdir()) == {corpus.path, users_backup, other_databases}
