"""The options that `train`, `run` and `discover` share. One not given is left to `Corpus`."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from typer import Option

from canen_db.cli.common import PROFILE_HELP
from canen_db.engines.params import Params


def _option(kind: Any, help_text: str, default: object = None, *flags: str, **more: Any) -> Any:
    shown = "" if default is None else f"  [default: {default}]"
    return Annotated[kind | None, Option(*flags, help=help_text + shown, **more)]


_OPTIONS = {
    "filter": _option(
        list[str],
        "A filter expression, `general`, or both with +. Repeatable.",
        "all_tweets",
        metavar="EXPR",
    ),
    "region": _option(list[str], "A region, or `all` to pool. Repeatable.", "each named region"),
    "profile": _option(str, PROFILE_HELP, "canen"),
    "skip": _option(list[str], "A step to switch off. Repeatable.", metavar="STEP"),
    "engine": _option(str, "gensim, or fast: quicker, but skip-gram only.", "gensim"),
    "seed": _option(list[int], "The seed of every random choice. Repeatable.", 0),
    "seeds": _option(int, "How many seeds, counting up from --seed.", 1, metavar="N"),
    "controls": _option(
        bool,
        "Also train a random sample of each selection's size.",
        "no",
        "--controls/--no-controls",
    ),
    "workers": _option(int, "Models trained at once.", "cores"),
    "threads": _option(int, "Threads a model. Only 1 is reproducible.", 1),
    "memory": _option(str, "For the models in training, as in 8GB.", "80% of what is free"),
    "scheduler": _option(str, "Train on this Dask cluster.", metavar="ADDRESS"),
    "epochs": _option(int, "Passes over the selection.", Params.epochs),
    "vector_size": _option(int, "Dimensions.", Params.vector_size),
    "window": _option(int, "Context words on each side.", Params.window),
    "min_count": _option(int, "Rarer words are left out.", Params.min_count),
    "negative": _option(int, "Negative samples.", Params.negative),
    "alpha": _option(float, "The first learning rate.", Params.alpha),
    "min_alpha": _option(float, "The last learning rate.", Params.min_alpha),
    "sample": _option(float, "Subsampling threshold; 0 for none.", Params.sample),
    "ns_exponent": _option(float, "Exponent of negatives' counts.", Params.ns_exponent),
    "cbow": _option(bool, "CBOW in place of skip-gram (gensim).", None, "--cbow"),
    "hs": _option(bool, "Add hierarchical softmax (gensim).", None, "--hs"),
    "phrases": _option(bool, "Join phrases, such as social_security.", None, "--phrases"),
    "phrase_thresholds": _option(str, "The score to beat in each pass.", "200,100", metavar="N,N"),
}


# A discovery explains why it cannot follow the hidden ones.
_FOR_DISCOVERY = {
    **_OPTIONS,
    "filter": _option(list[str], "A filter expression.", "all_tweets", metavar="EXPR"),
    "region": _option(list[str], "A region. Repeatable.", "each named region"),
    "seed": _option(list[int], "The seed of every random choice.", 0),
    **{
        name: _option(str, "", hidden=True) for name in ("engine", "scheduler", "phrase_thresholds")
    },
    **{
        name: _option(bool, "", None, f"--{name}", hidden=True)
        for name in ("controls", "cbow", "hs", "phrases")
    },
    "seeds": _option(int, "", hidden=True),
}

_Command = Callable[..., None]


def with_discovery_options(command: _Command) -> _Command:
    return with_training_options(command, _FOR_DISCOVERY)


def with_training_options(command: _Command, options: Mapping[str, Any] = _OPTIONS) -> _Command:
    """Give a command these options. It receives those that were given as **options."""

    @functools.wraps(command)
    def extended(**arguments: Any) -> None:
        given = {k: v for k, v in arguments.items() if v is not None or k not in _OPTIONS}
        if "filter" in given:
            given["filters"] = given.pop("filter")
        command(**given)

    *own, _ = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in options.items()
    ]
    extended.__signature__ = inspect.Signature(own + shared)  # type: ignore[attr-defined]
    extended.__annotations__ = {one.name: one.annotation for one in own + shared}
    return extended
