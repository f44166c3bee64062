"""A program that was written for the first release still finds every name that it uses."""

from pathlib import Path

from tests.upgrades.interface import interface


def test_no_command_option_method_attribute_or_column_is_gone(tmp_path):
    released = Path(__file__).with_name("interface_0.1.0.txt").read_text("utf-8").splitlines()
    assert sorted(set(released) - interface(tmp_path)) == []
