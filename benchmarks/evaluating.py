"""The time to score the filter study and weigh its evidence, against the time to train it.

    python -m benchmarks.evaluating [CORPUS]...

The study has many small models and one seed, which is the hardest case for this ratio.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import cost, describe_machine
from benchmarks.study import FOCI, HOW, load


def measure(name: str, folder: Path) -> None:
    corpus = load(name, folder)
    for profile in ("canen", "raw"):  # Tokenising is no part of either time.
        corpus.stream(profile=profile)
    training = cost(lambda: corpus.run("thesis", testsets=[], **HOW)).wall
    scoring = cost(lambda: corpus.evaluate(FOCI[name])).wall
    print(
        f"{name}: {training:.0f} s to train, {scoring:.1f} s to evaluate: {scoring / training:.1%}"
    )


if __name__ == "__main__":
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or FOCI:
            measure(name, Path(scratch))
