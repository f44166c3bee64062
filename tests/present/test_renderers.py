"""The terminal and the notebook draw the same blocks, whole, and users' text stays text."""

import re
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from canen_db.present import notebook, terminal
from canen_db.present.blocks import Caveat, Code, Column, Heading, Paragraph, Quotations, Table
from tests.making import canen

MARKUP = "<b>&amp;[red]:smile:\x1b[2J"
WIDE_TABLE = Table(
    [
        Column("filter", ["length_min & last_5_years & users_over_1000", "all_tweets"]),
        Column("region", ["East", "West"]),
        *(Column(f"score_{n}", [n + 0.125, n + 0.875]) for n in range(20)),
        Column("engine", ["fast", "fast"]),
    ],
    title="A title that is too long for a narrow terminal, and so has to be wrapped to fit it",
    n_keys=2,
)


def every_block(text):
    table = Table([Column(text, [text])], text, text, constants=[Column(text, [text])])
    return [
        Heading(text),
        Paragraph(text),
        Caveat(text),
        Code(text),
        Quotations(text, [text]),
        table,
    ]


def html_text(html):
    return " ".join(ElementTree.fromstring(html).itertext())


@pytest.mark.parametrize("width", [30, 60, 80, 200])
def test_output_fits_the_width_and_loses_nothing(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    blocks = [Paragraph("word " * 50), Quotations("Tweets", ["語" * 150, "Z" * 150]), WIDE_TABLE]
    text = terminal.as_text(blocks)
    assert max(map(cell_len, text.splitlines())) <= width
    assert [text.count(part) for part in ("word", "語", "Z")] == [50, 150, 150]
    assert all(f" {n}.{digits}" in text for n in range(20) for digits in (125, 875))


def test_each_part_of_a_split_table_repeats_the_keys_but_not_the_constants(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = terminal.as_text([WIDE_TABLE])
    assert len(re.findall(r"all_tweets +West", text)) == text.count("\n─") > 1
    assert text.count("fast") == 1
    assert text.endswith("In every row: engine: fast")


def test_markup_and_control_characters_are_shown_as_text():
    blocks, escaped = every_block(MARKUP), MARKUP.replace("\x1b", r"\x1b")
    for text in (terminal.as_text(blocks), html_text(notebook.as_html(blocks))):
        assert text.count(escaped) == 12
        assert "\x1b" not in text


def test_a_notebook_says_when_it_shows_only_the_first_rows():
    text = html_text(notebook.as_html([Table([Column("n", range(100, 140))])]))
    assert ("129" in text, "130" in text, "first 30 of 40 rows" in text) == (True, False, True)


def test_the_command_print_and_a_notebook_show_the_same(studied, small_study, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "500")
    results = studied.run(small_study, workers=1)
    for result in (results, studied.show_filter("length_q50"), studied.model(1)):
        assert str(result).replace("─", "").split() == html_text(result._repr_html_()).split()
    capsys.readouterr()
    assert canen("filter", "show", studied.path, "length_q50") == 0
    assert capsys.readouterr().out == f"{studied.show_filter('length_q50')}\n"
