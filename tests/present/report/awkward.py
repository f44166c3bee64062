"""Texts that a browser, a spreadsheet, LaTeX or a terminal would interpret."""

PLACES = [
    "</script><img src=x onerror=alert(1)>",
    r"=1+1 & 5% $x_{a}^~#\input{b}",
    "[red]\x1b[31m'\"]]>",
]
WORDS = {"melon": "<b>melon</b>", "harp": "=harp()", "frost": "\x1b[2Jfrost[/]"}
# Every author's id starts with this, and nothing that a report should show contains it.
AUTHOR = "ZQ9"

STUDY = """
seeds = 2
controls = true

[[selections]]
product = [["all_tweets", "length_q50"], ["all_tweets", "last_5_years"]]
"""
