"""The engines that can train a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import cast

import numpy as np
from numpy.typing import NDArray

from canen_db.base.errors import CanenError, unknown
from canen_db.engines.params import Params
from canen_db.spool.streamer import Streamer

# Given a streamer, the parameters, a seed and a number of threads, return a vector for each of the
# streamer's words. Call the last argument often, with the number of words read since the last call:
# it raises when training is to stop.
Train = Callable[[Streamer, Params, int, int, Callable[[int], None]], NDArray[np.float32]]


@dataclass(frozen=True)
class Engine:
    # The module that has its `train`. It is slow to import, so only those who train import it.
    module: str
    # What it runs on, whose version is stored with each model.
    library: str
    # Raise this with any change that gives other vectors from the same text, parameters and seed.
    revision: int
    # The switches among the parameters that it cannot follow, and what they stand for.
    lacks: Mapping[str, str] = field(default_factory=dict)

    def load(self) -> Train:
        return cast(Train, import_module(self.module).train)


ENGINES = {
    "gensim": Engine("canen_db.engines.gensim_engine", "gensim", revision=1),
    "fast": Engine(
        "canen_db.engines.fast.engine",
        "numba",
        revision=1,
        lacks={"cbow": "CBOW", "hs": "hierarchical softmax"},
    ),
}


def check_engine(name: str, params: Params) -> None:
    if str(name) not in ENGINES:
        raise unknown("engine", str(name), ENGINES)
    check_installed(name, "Use --engine gensim.")
    if asked := [what for switch, what in ENGINES[name].lacks.items() if getattr(params, switch)]:
        raise CanenError(
            f"The {name} engine cannot train {' or '.join(asked)}. Use --engine gensim."
        )


def check_installed(name: str, remedy: str) -> None:
    if not find_spec(library := ENGINES[name].library):
        raise CanenError(
            f"The {name} engine needs {library}, which is not installed. It is left out on Intel "
            f"Macs, for which it has no wheel. {remedy}"
        )
