"""Train word embeddings on SQL-filtered tweets in DuckDB, and query the scores."""

from importlib import import_module
from typing import TYPE_CHECKING

from canen_db.base.errors import CanenError

if TYPE_CHECKING:
    from canen_db.corpus import Corpus
    from canen_db.models.model import Model

__version__ = "0.2.0"
__all__ = ["CanenError", "Corpus", "Model"]

_HOMES = {"Corpus": "canen_db.corpus", "Model": "canen_db.models.model"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `canen --help` does not wait for DuckDB.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
