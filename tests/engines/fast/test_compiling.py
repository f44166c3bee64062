"""Compiling and caching the engine under various conditions, each in a separate process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import canen_db

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent

# Applies one step whose correct result is 0.25. Prints the result, and whether the code was cached.
ONE_STEP = """
import sys, numpy as np
from canen_db.engines.fast import simd, steps, update
words, contexts = simd.zeros(2, 1), simd.zeros(2, 1)
words[1, 0] = 1
step = np.array([(0, 0, 1, [0, 0, 0, 0, 0, int(sys.argv[1])])], steps.STEP)
update.learn(words, contexts, np.int32([0, 1]), step, 0.5, 1)
functions = (update._learn, steps._fill, steps._subsample)
print(contexts[0, 0], all(function.stats.cache_hits for function in functions))
"""


def python(*arguments, cwd=None, **variables):
    inherited = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def one_step(negative=0, **options):
    process = python("-c", ONE_STEP, negative, **options)
    return process.stdout.strip() or process.stderr


@pytest.fixture
def install(tmp_path):
    """A copy of the package, which Python imports when run in the folder that is returned."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(canen_db.__file__).parent, tmp_path / "canen_db", ignore=ignore)
    return tmp_path


@pytest.mark.parametrize(
    "variable", [{"NUMBA_BOUNDSCHECK": 1}, {"NUMBA_CPU_NAME": "generic"}], ids=str
)
def test_the_engines_tests_pass_with_bounds_checked_and_on_a_plain_processor(variable, tmp_path):
    others = [HERE, "--ignore", __file__, "--basetemp", tmp_path / "tests"]
    quick = ["-k", "not identical and not stops_every_thread", "-p", "no:cacheprovider"]
    process = python("-m", "pytest", "-x", *others, *quick, NUMBA_CACHE_DIR=tmp_path, **variable)
    assert process.returncode == 0, process.stdout


def test_bounds_checks_reach_the_vector_loads_even_when_unchecked_code_is_cached(tmp_path):
    assert one_step(NUMBA_CACHE_DIR=tmp_path) == "0.25 False"
    assert "IndexError" in one_step(negative=2, NUMBA_CACHE_DIR=tmp_path, NUMBA_BOUNDSCHECK=1)


def test_compiled_code_is_cached_until_any_file_that_it_is_made_from_changes(install):
    assert one_step(cwd=install) == "0.25 False"
    assert one_step(cwd=install) == "0.25 True"
    source = install / "canen_db/engines/fast/simd.py"
    source.write_text(source.read_text().replace('operator.mul, "fmul"', 'operator.mul, "fadd"'))
    result, was_cached = one_step(cwd=install).split()
    assert (result != "0.25", was_cached) == (True, "False")


def test_a_damaged_cache_is_made_again(tmp_path):
    one_step(NUMBA_CACHE_DIR=tmp_path)
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:100])
    assert one_step(NUMBA_CACHE_DIR=tmp_path) == "0.25 False"
    assert one_step(NUMBA_CACHE_DIR=tmp_path) == "0.25 True"


def test_ctrl_c_stops_the_compiling_even_if_it_comes_while_llvm_calls_back(tmp_path):
    script = """
import signal
from numba.core.codegen import JITCodeLibrary as Library
signal.signal(signal.SIGINT, signal.default_int_handler)
hook = Library._object_compiled_hook
Library._object_compiled_hook = lambda *given: (signal.raise_signal(signal.SIGINT), hook(*given))
import canen_db.engines.fast.update
"""
    errors = python("-c", script, NUMBA_CACHE_DIR=tmp_path).stderr
    assert errors.endswith("KeyboardInterrupt\n")
    assert "Exception ignored" not in errors
    assert not list(tmp_path.rglob("update.*"))


@pytest.mark.skipif(os.name != "posix", reason="moves the home folder as POSIX does")
def test_a_read_only_install_caches_in_the_home_folder_or_else_compiles_each_time(install):
    # A file where the folder should be stops even root from writing.
    blocked = install / "canen_db/engines/fast/__pycache__"
    blocked.touch()
    for home, second in [(install / "home", "0.25 True"), (blocked, "0.25 False")]:
        assert one_step(cwd=install, HOME=home, XDG_CACHE_HOME=home) == "0.25 False"
        assert one_step(cwd=install, HOME=home, XDG_CACHE_HOME=home) == second
