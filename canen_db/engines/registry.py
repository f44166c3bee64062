"""The engines that can train a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import cast

from canen_db.base.arrays import Codes, Matrix
from canen_db.base.errors import CanenError, unknown
from canen_db.engines.params import Params
from canen_db.spool.streamer import Streamer

# An engine calls this often, with the number of tokens read since the last call. It raises when
# training is to stop.
Advance = Callable[[int], None]
# train(streamer, params, seed, threads, advance) returns a vector for each of the streamer's words.
Train = Callable[[Streamer, Params, int, int, Advance], Matrix]
# train_by_group also takes each tweet's group, and returns the groups' matrices end to end.
TrainJointly = Callable[[Streamer, Codes, Params, int, int, Advance], Matrix]


@dataclass(frozen=True)
class Engine:
    # The module that has its `train` function. It is imported only when a model is trained.
    module: str
    # The library that it runs on, whose version is stored with each model.
    library: str
    # Raise this with any change that gives other vectors from the same text, parameters and seed.
    revision: int
    # The boolean parameters that it does not support, each with its name in messages.
    lacks: Mapping[str, str] = field(default_factory=dict)

    def load(self) -> Train:
        return cast(Train, import_module(self.module).train)

    def load_joint(self) -> TrainJointly:
        return cast(TrainJointly, import_module(self.module).train_by_group)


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
    check_installed(name, "Reinstall canen-db." if name == "gensim" else "Use --engine gensim.")
    if asked := [what for switch, what in ENGINES[name].lacks.items() if getattr(params, switch)]:
        raise CanenError(
            f"The {name} engine cannot train {' or '.join(asked)}. Use --engine gensim."
        )


def check_installed(name: str, remedy: str) -> None:
    if not find_spec(library := ENGINES[name].library):
        message = f"The {name} engine needs {library}, which is not installed."
        if library == "numba":
            message += " It is left out on Intel Macs, for which it has no wheel."
        raise CanenError(f"{message} {remedy}")
