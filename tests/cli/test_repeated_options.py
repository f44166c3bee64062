"""An option that takes one value is refused when it is repeated, in every command."""

from scripts.make_reference import every_command
from tests.making import canen, one


def test_a_repeated_parameter_trains_nothing(topics, capsys):
    assert canen("train", topics.path, "--epochs=1", "--window", 2, "--window=10") == 1
    assert "--window was given 2 times" in capsys.readouterr().err
    assert one(topics, "select count(*) from models") == 0


def test_every_option_that_takes_one_value_is_refused(tmp_path, capsys):
    n_tried = 0
    for name, command in every_command():
        for option in command.params:
            if option.param_type_name != "option" or option.multiple:
                continue
            if option.is_flag:
                given = [option.opts[0], *option.secondary_opts] if option.secondary_opts else []
            else:
                given = [option.opts[0], "1", option.opts[-1], "2"]
            if given:
                assert canen(*name.split(), tmp_path / "none.duckdb", *given) == 1
                assert "was given 2 times" in capsys.readouterr().err, (name, given)
                n_tried += 1
    assert n_tried > 80


def test_a_value_that_looks_like_an_option_and_a_repeated_switch_are_no_repeats(topics, capsys):
    assert canen("sql", topics.path, "--csv", "--csv", "--", "-- --csv\nselect 7") == 0
    assert capsys.readouterr().out.split() == ["7", "7"]
