import gzip
import json
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from canen_db import CanenError
from tests.labelling import add_labelled, labelled
from tests.making import QUICK, canen, one, write


@pytest.mark.parametrize("name", ["m.bin", "m.txt", "m.bin.gz"])
def test_gensim_loads_an_export_and_finds_the_same_neighbours(topics, tmp_path, name):
    (model,) = topics.train(region="East", **QUICK)
    assert canen("export", "vectors", topics.path, tmp_path / name) == 0
    stem = tmp_path / name.removesuffix(".gz")
    wv = KeyedVectors.load_word2vec_format(tmp_path / name, f"{stem}.vocab", binary="bin" in name)
    assert (wv.index_to_key, wv.vectors.tolist()) == (
        model.wv.index_to_key,
        model.wv.vectors.tolist(),
    )
    assert wv.most_similar("pear") == model.wv.most_similar("pear")
    n_pears = (
        " ".join(topics.sql("from tweets where region = 'East'")["text"]).split().count("pear")
    )
    assert wv.get_vecattr("pear", "count") == n_pears
    about = json.loads(stem.with_name(f"{stem.name}.json").read_text())
    assert "on 300 tweets ('all_tweets' in the region 'East'" in about["description"]


@pytest.mark.parametrize("name", ["m.bin", "m.txt.zst"])
def test_an_import_of_an_export_scores_the_same(rated, tmp_path, name):
    add_labelled(rated, labelled(with_splits=True))
    options = {"profile": "li2017", "skip": "lowercase", "phrases": True, "phrase_thresholds": 1}
    (model,) = rated.train(region="all", **options, **QUICK)
    assert one(rated, "select count(*) from vectors where contains(word, '_')") > 9
    rated.export_vectors(tmp_path / name, model=model)
    copy = rated.import_vectors(tmp_path / name, name="copy")
    assert (copy.profile, copy.n_tokens, copy.engine) == (model.profile, model.n_tokens, "imported")
    rated.evaluate()
    for view in ("similarity_scores", "classification_scores", "phrases", "vectors"):
        query = f"select * exclude (model_id) from {view} where model_id = ? order by all"
        before, after = (rated.sql(query, [m.model_id]) for m in (model, copy))
        assert len(before)
        assert after.equals(before)


WORDS, VECTORS = ["pear", "café", "7"], np.array([[0.5, -1e-5], [2, 3], [0, 10]], np.float32)
GLOVE = "pear 0.5 -1e-05\ncafé 2 3\n7 0 10\n"


def by_gensim(folder, binary):
    wv = KeyedVectors(2)
    wv.add_vectors(WORDS, VECTORS)
    wv.save_word2vec_format(folder / "made", binary=binary)
    return (folder / "made").read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        lambda folder: by_gensim(folder, True),
        lambda folder: by_gensim(folder, False),
        lambda _: GLOVE,
        lambda _: gzip.compress(GLOVE.encode()),
        lambda _: "\ufeff3 2\r\n" + GLOVE.replace("\n", " \r\n\r\n"),
        lambda _: GLOVE.replace(" ", " \t"),
        lambda _: "4 2\nat name 1 1\n" + GLOVE,
        lambda _: GLOVE + ". . . 1 1\npear 9 9\n",
    ],
)
def test_each_format_gives_the_same_model(corpus, tmp_path, content):
    model = corpus.import_vectors(write(tmp_path, "v", content(tmp_path)), name="v")
    assert (model.wv.index_to_key, model.wv.vectors.tolist()) == (WORDS, VECTORS.tolist())
    assert (model.profile, model.n_tokens) == ("li2017", None)


def test_binary_vectors_are_read_whatever_their_bytes(corpus, tmp_path):
    for number, start in enumerate([b"1\n", b"\n\n", b"  ", b"12"]):
        vector = np.frombuffer(start + b"\x80?" + b"\0\0\0@", "<f4")
        file = write(tmp_path, "v", b"1 2\nPear " + vector.tobytes())
        model = corpus.import_vectors(file, name=f"v{number}")
        assert (model.wv["Pear"].tolist(), model.profile) == (vector.tolist(), "raw")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda folder: by_gensim(folder, True)[:-3], "it has 2 vectors, and its header says 3"),
        (lambda _: "99999999999 2\n" + GLOVE, "header says 99,999,999,999"),
        (lambda _: "3 99999\n" + GLOVE, "The limit is 10,000"),
        (lambda _: GLOVE + "fig 1\n", "Line 4 .* a word and 2 numbers"),
        (lambda _: GLOVE + "fig 1.5 2.5 3.5\n", "Line 4"),
        (lambda _: GLOVE + "fig nan 1\n", "'fig' has NaN"),
        (lambda _: GLOVE.replace(" ", ","), "Line 1"),
        (lambda _: "0.5 0.25 1.5\n", "no words with vectors"),
        (lambda _: "pear 12\nplum 9\n", "no words with vectors"),
        (lambda _: b"\x80\x04pickled", "save_word2vec_format"),
        (lambda _: "", "no vectors"),
    ],
)
def test_a_damaged_file_stores_nothing(corpus, tmp_path, content, message):
    with pytest.raises(CanenError, match=message):
        corpus.import_vectors(write(tmp_path, "v", content(tmp_path)), name="v")
    assert one(corpus, "select count(*) from internal.embeddings") == 0


def test_an_imported_model_outlasts_new_tweets_and_is_replaced_only_on_request(
    corpus, load, tmp_path
):
    file = write(tmp_path, "v.txt", GLOVE)
    assert canen("import", corpus.path, file, "--name", "v") == 0
    load(text=["a"])
    assert corpus.prune().is_empty()
    assert corpus.import_vectors(file, name="v").model_id == one(
        corpus, "select model_id from models where is_current"
    )
    with pytest.raises(CanenError, match="replace=True"):
        corpus.import_vectors(file, name="v", profile="raw")
    corpus.import_vectors(file, name="v", profile="raw", replace=True)
    assert corpus.sql(
        "select profile, (select count(*) from internal.vectors) from models"
    ).rows() == [("raw", 3)]
    assert [path.name for path in corpus.export_vectors(tmp_path / "out.bin")] == [
        "out.bin",
        "out.bin.json",
    ]


def test_sidecar_files_must_be_complete_and_match_the_vectors(topics, tmp_path):
    plain, _ = topics.train(region=["East", "West"], **QUICK)
    with pytest.raises(CanenError, match="Choose one with model="):
        topics.export_vectors(tmp_path / "m.txt")
    (model,) = topics.train(region="all", phrases=True, phrase_thresholds=1, **QUICK)
    *_, phrases = topics.export_vectors(tmp_path / "m.txt", model=model)
    phrases.unlink()
    with pytest.raises(CanenError, match="missing or damaged"):
        topics.import_vectors(tmp_path / "m.txt", name="m")
    with pytest.raises(CanenError, match="replace=True"):
        topics.export_vectors(tmp_path / "m.txt", model=plain)
    with pytest.raises(CanenError, match="describes other vectors"):
        topics.import_vectors(write(tmp_path, "m.txt", GLOVE), name="m")


def test_a_saved_data_frame_is_read_from_a_zip_file(corpus, tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as packed:
        packed.writestr("v.tsv", "word\t0\t1\t2\npear\t1\t2\t4\n")
    wv = corpus.import_vectors(tmp_path / "v.zip", name="v").wv
    assert (wv.index_to_key, wv.vectors.tolist()) == (["pear"], [[1, 2, 4]])
