"""The manual's examples run, and it leaves out no command, method or relation."""

import gzip
import re
import shlex
from itertools import product
from pathlib import Path

import pytest
import typer

from canen_db import Corpus
from canen_db.cli import main
from canen_db.cli.commands import app
from canen_db.text import li2017
from canen_db.text.steps import CANEN
from tests.labelling import labelled
from tests.making import topic_tweets, write

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
MANUAL = "\n".join(PAGES.values())


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def commands(page):
    for block in blocks(page, "sh"):
        for line in re.findall(
            r"""^canen ((?:[^\n"']|"[^"]*"|'[^']*')*)""", block.replace("\\\n", ""), re.MULTILINE
        ):
            # The one command that needs the network is tested against a local server,
            # and a cluster against a local one.
            if not line.startswith("testset fetch") and "--scheduler" not in line:
                yield shlex.split(line, comments=True)


@pytest.fixture
def workplace(tmp_path, monkeypatch):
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
    corpus = Corpus("tweets.duckdb")
    for city in ("Montreal", "Toronto"):
        corpus.ingest(write(tmp_path, f"{city.lower()}.csv", table), region=city)
    corpus.train(epochs=1)


@pytest.mark.usefixtures("workplace")
@pytest.mark.parametrize(
    "page", sorted(p for p in PAGES if any(commands(p)) or blocks(p, "python"))
)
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
    for name, command in typer.main.get_command(app).commands.items():
        for verb, one in getattr(command, "commands", {"": command}).items():
            names.append(f"canen {name} {verb}".strip())
            names += [option for p in one.params for option in p.opts if option.startswith("--")]
    relations = corpus.sql(
        "select table_name from information_schema.tables where table_schema = 'main' "
        "union select name from filter_definitions"
    )
    names += [f"`{name}" for name in relations.to_series()]
    assert [name for name in names if name not in MANUAL] == []
