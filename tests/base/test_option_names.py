"""Messages name options for the command line, and arguments for Python callers."""

import ast
import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

import canen_db
from canen_db import CanenError, Corpus
from canen_db.base.console import Console
from canen_db.base.option_names import command_line, for_python
from canen_db.engines.params import Params

PACKAGE = Path(canen_db.__file__).parent
# These are shown only by a command or in the report, which is read away from Python.
COMMAND_LINE_ONLY = ("cli/", "present/query", "present/demo", "present/report/contents")
# An option of Dask's own command, and a flag that is not in a message.
NOT_OURS_TO_TRANSLATE = {"--memory-limit", "--no-controls"}


def strings_of_the_library():
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).as_posix().startswith(COMMAND_LINE_ONLY):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and id(node) not in docstrings and path.name != "option_names.py":
                yield node.value


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Lower --min-count.", "Lower min_count=."),
        ("Train with --seeds 3 --controls.", "Train with seeds=3 controls=True."),
        ("As in --map region=user.location.", "As in map={'region': 'user.location'}."),
        ("Use --engine gensim.", "Use engine='gensim'."),
        ("`canen study show thesis` prints it.", "Corpus.show_study('thesis') prints it."),
        ("`canen ingest DB FILE --general`", "Corpus.ingest(FILE, general=True)"),
        ("The file a--seed.csv is empty.", "The file a--seed.csv is empty."),
    ],
)
def test_an_error_names_arguments_unless_a_command_is_running(written, expected):
    assert str(CanenError(written)) == expected
    with command_line():
        assert str(CanenError(written)) == written


def test_every_option_and_command_in_a_message_becomes_a_real_argument_or_method():
    text = "\n".join(strings_of_the_library())
    methods = dict(inspect.getmembers(Corpus, inspect.isfunction))
    arguments = {field.name for field in fields(Params)}
    for method in methods.values():
        arguments |= set(inspect.signature(method).parameters)

    options = set(re.findall(r"--[a-z][a-z-]+", text)) - NOT_OURS_TO_TRANSLATE
    assert {"--min-count", "--replace"} <= options
    assert {for_python(option).partition("=")[0] for option in options} <= arguments
    called = set(re.findall(r"Corpus\.(\w+)\(", for_python(text)))
    assert {"train", "list_models"} <= called <= set(methods)


def test_a_message_fits_the_terminal_and_keeps_a_path_whole(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "20")
    Console().note("Could not read the file /a-long/path/to-the/tweets.csv today.")
    lines = ["Could not read the", "file", "/a-long/path/to-the/tweets.csv", "today."]
    assert capsys.readouterr().err.splitlines() == lines
