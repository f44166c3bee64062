"""The manual's examples run, and it leaves out no command, method or relation."""

import gzip
import re
import shlex
import shutil
from itertools import product
from pathlib import Path

import polars as pl
import pytest

from canen_db import Corpus
from canen_db.cli import main
from canen_db.text import li2017
from canen_db.text.steps import CANEN
from scripts import make_reference
from tests.labelling import labelled
from tests.making import topic_tweets, write

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
# The list of commands is made from the code, so it cannot vouch for it.
MANUAL = "\n".join(text for name, text in PAGES.items() if name != "commands.md")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def commands(page):
    sessions = ("\n".join(re.findall(r"(?m)^\$ (.*)", one)) for one in blocks(page, "console"))
    for block in [*blocks(page, "sh"), *sessions]:
        for line in re.findall(
            r"""^canen ((?:[^\n"']|"[^"]*"|'[^']*')*)""", block.replace("\\\n", ""), re.MULTILINE
        ):
            # The one command that needs the network is tested against a local server,
            # and a cluster against a local one.
            if not line.startswith("testset fetch") and "--scheduler" not in line:
                yield shlex.split(line, comments=True)


@pytest.fixture
def workplace(page, blank, tmp_path, monkeypatch):
    """The files that the examples name, and a database with a model of two cities."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    tweets = topic_tweets()
    rows = zip(tweets["user"], tweets["created_at"], tweets["text"], strict=True)
    table = "user,date,body\n" + "".join(f"{user},{at},chalet {text}\n" for user, at, text in rows)
    (tmp_path / "montreal").mkdir()
    write(tmp_path, "montreal/1.csv.gz", gzip.compress(table.encode()))
    write(tmp_path, "words.txt", "chalet N 1\nrain N 0\npear N 1\nharp N 0\n")
    write(tmp_path, "wikipedia.txt", "\n".join(tweets["text"][:200]))
    chat = product(["haha", "lol", "okay", "later"], repeat=3)
    write(tmp_path, "messages.txt", "\n".join(map(" ".join, chat)))
    labelled(60, with_splits=True).write_csv(tmp_path / "labelled.csv")
    corpus = Corpus(shutil.copy(blank, "tweets.duckdb"))
    for city in ("Montreal", "Toronto"):
        corpus.ingest(write(tmp_path, f"{city.lower()}.csv", table), region=city)
    corpus.train(epochs=1)
    if "congress.duckdb" in PAGES[page]:
        regions = {"East": "Northeast", "North": "South"}
        words = {"pear": "keystone", "rain": "hurricane"}
        pl.DataFrame(tweets).with_columns(
            pl.col("region").replace(regions), pl.col("text").str.replace_many(words)
        ).write_parquet("congress.parquet")
        Corpus(shutil.copy(blank, "congress.duckdb")).ingest("congress.parquet")


@pytest.mark.usefixtures("workplace")
@pytest.mark.parametrize(
    "page", sorted(p for p in PAGES if any(commands(p)) or blocks(p, "python"))
)
@pytest.mark.slow
def test_the_examples_run(page):
    for block in blocks(page, "toml"):
        write(Path(), "my_study.toml", block)
    for arguments in commands(page):
        with pytest.raises(SystemExit) as ended:
            main(arguments[: arguments.index(">")] if ">" in arguments else arguments)
        assert ended.value.code == 0, arguments
    for block in blocks(page, "python"):
        exec(block, {})


def test_everything_public_is_in_the_manual(corpus):
    names = [f"`{name}(" for name in vars(Corpus) if not name.startswith("_") and name != "path"]
    names += [f"`{step.name}`" for step in (*CANEN, *li2017.STEPS)]
    for name, one in make_reference.every_command():
        names.append(f"canen {name}")
        names += [option for p in one.params for option in p.opts if option.startswith("--")]
    relations = corpus.sql(
        "select table_name from information_schema.tables where table_schema = 'main' "
        "union select name from filter_definitions"
    )
    names += [f"`{name}" for name in relations.to_series()]
    assert [name for name in names if name not in MANUAL] == []


def test_the_list_of_commands_is_that_of_the_code():
    assert PAGES["commands.md"] == make_reference.reference()


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for name, text in PAGES.items():
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            target = (ROOT if name == "README.md" else ROOT / "docs") / (path or name)
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target.name, ""))
            anchors = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            if not target.exists() or anchor not in ("", *anchors):
                broken.append((name, path, anchor))
    assert broken == []


def test_the_diagram_joins_real_relations_on_real_columns(corpus):
    (diagram,) = blocks("database.md", "mermaid")
    lines = re.findall(r'(\w+) \S+ (\w+) : "?(?:named in )?([^"\n]+)', diagram)
    assert len(lines) == diagram.count(" : ")
    for one, other, keys in lines:
        columns = [name for side in (one, other) for name in corpus.sql(f"from {side}").columns]
        assert set(keys.split(", ")) <= set(columns)
