import polars as pl
import pytest

from canen_db import CanenError
from tests.labelling import add_labelled, labelled
from tests.making import canen, json_lines, one, workbook, write

ROWS = labelled(40, with_splits=True)


def stored(corpus):
    return corpus.sql("select text, label, split from labelled_texts order by position")


def add(corpus, file, **options):
    corpus.add_testset("t", file, kind="classification", **options)
    return stored(corpus)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", ROWS.write_csv(), {}),
        ("a.csv", "My set\n\n" + ROWS.rename(str.upper).write_csv(separator=";") + ";;\n", {}),
        ("a.tsv", ROWS.write_csv(separator="\t").replace("dev", "Validation"), {}),
        ("a.csv", ROWS.write_csv().replace("fruit", " FRUIT", 1), {}),
        ("a.jsonl", json_lines(ROWS.rename({"label": "topic"}).to_dicts()), {}),
        (
            "a.csv",
            ROWS.write_csv().replace("pear", r"pe\u0061r") + "Not Available,fruit,test\n",
            {},
        ),
        ("a.xlsx", workbook([ROWS.columns, *ROWS.rows()]), {}),
        ("a", ROWS.write_csv(include_header=False), {"map": {"text": 1, "label": 2, "split": 3}}),
    ],
)
def test_each_way_of_saving_gives_the_same_set(corpus, tmp_path, name, content, options):
    assert add(corpus, write(tmp_path, name, content), **options).equals(ROWS)
    assert one(corpus, "select n_items from testsets where kind = 'classification'") == 40


def test_splits_come_from_file_names_or_from_options(corpus, tmp_path):
    parts = {name: ROWS.filter(split=name) for name in ("train", "dev", "test")}
    named, bare = (
        [
            write(tmp_path, f"{n}.csv", p.drop("split").write_csv())
            for n, p in zip(names, parts.values(), strict=True)
        ]
        for names in (["x2013train", "x.dev", "X_TEST-A"], ["latest", "b", "c"])
    )
    expected = pl.concat(parts.values())
    assert add(corpus, named).equals(expected)
    command = ("testset", "add", corpus.path, "t", "--kind", "classification", bare[0])
    assert canen(*command, "--dev", bare[1], "--test", bare[2]) == 0
    assert stored(corpus).equals(expected)
    with pytest.raises(CanenError, match=r"not those of .*latest"):
        add(corpus, [named[0], bare[0]])


def test_a_semeval_file_is_read_line_by_line_and_keeps_two_polarities_by_default(corpus, tmp_path):
    odd = [
        '"an open quote',
        r'it\u2019s \""fine\""\u002c &amp; \ud83d\ude00',
        '"a, ""b"""',
        "Not Available",
    ]
    lines = [
        f"{10**17 + n}\t{label}\t{label} {n}\n"
        for n in range(5)
        for label in ("positive", "negative", "objective")
    ]
    lines += [f'{n}\t77\t"positive"\t{text}\n' for n, text in enumerate(odd)]
    file = write(tmp_path, "a.tsv", "".join(lines))
    texts = add(corpus, file)
    assert texts["text"].to_list()[10:] == ['"an open quote', 'it’s "fine", & 😀', 'a, "b"']
    every = add(corpus, file, label=["Positive", "negative", "neutral"], replace=True)
    assert dict(every["label"].value_counts().rows()) == {
        "positive": 8,
        "negative": 5,
        "neutral": 5,
    }


def test_labels_inside_texts_give_a_warning_and_can_be_hidden(corpus, capsys):
    telling = labelled().with_columns(text=pl.format("#{}Day {} @MUSIC", "label", "text"))
    add_labelled(corpus, telling)
    assert "120 of the 120 texts have their own label" in capsys.readouterr().err
    add_labelled(corpus, telling, hide_labels=True, replace=True)
    assert stored(corpus)["text"].str.strip_chars().equals(labelled()["text"])
    assert "own label" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (ROWS.rename({"label": "kind"}), "no column is recognised as the label"),
        (ROWS.rename({"label": "topic"}).with_columns(sentiment=1), "both 'topic' and 'sentiment'"),
        (ROWS.with_columns(label=pl.lit("x")), "2 to 200 labels"),
        (ROWS.with_columns(pl.col("label").shift()), "position 2 .* has no label"),
        (ROWS.with_columns(pl.col("split").replace("dev", "holdout")), "the split 'holdout'"),
        (ROWS.with_columns(pl.col("label").replace("fruit", "NA")), "has no label"),
        (ROWS.with_columns(pl.col("label").replace("fruit", "[0, 5]")), "several labels"),
        (ROWS.remove(split="test"), "No text is for test"),
        (
            ROWS.with_columns(label=pl.when(split="test").then(pl.lit("new")).otherwise("label")),
            "fewer: new",
        ),
        (pl.concat([ROWS.drop("split").unique("label")] * 9), "5 different texts"),
    ],
)
def test_a_set_that_cannot_be_scored_is_refused(corpus, frame, message):
    with pytest.raises(CanenError, match=message):
        add_labelled(corpus, frame)
    assert stored(corpus).is_empty()


def test_a_broken_row_and_too_many_rows_are_refused(corpus, tmp_path, monkeypatch):
    with pytest.raises(CanenError, match=r"position 42 .* 4 cells"):
        add(corpus, write(tmp_path, "a.csv", ROWS.write_csv() + "a,b,c,d\n"))
    monkeypatch.setattr("canen_db.evaluate.classification.files.MAX_TEXTS", 30)
    with pytest.raises(CanenError, match="over 30 texts"):
        add_labelled(corpus, ROWS)


def test_a_test_file_cannot_also_be_a_training_file(corpus, tmp_path):
    train, dev, test = (
        write(tmp_path, f"{name}.csv", ROWS.filter(split=name).drop("split").write_csv())
        for name in ("train", "dev", "test")
    )
    with pytest.raises(CanenError, match="given 2 times"):
        add(corpus, [train, dev, test], test=test)
    assert add(corpus, [train, dev], test=test).sort("text").equals(ROWS.sort("text"))


def test_every_row_of_the_real_sets_is_read(corpus, real_data):
    sms = add(corpus, real_data / "labelled/SMSSpamCollection", map={"label": 1, "text": 2})
    assert len(sms) == len((real_data / "labelled/SMSSpamCollection").read_bytes().splitlines())
    sentiment = add(corpus, sorted(real_data.glob("labelled/twitter-*.tsv")), replace=True)
    sizes = dict(sentiment["split"].value_counts().rows())
    assert sizes == {"train": 3640 + 1458, "dev": 575 + 340, "test": 1475 + 559 + 982 + 202}
