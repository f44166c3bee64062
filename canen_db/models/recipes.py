"""Recipes: how a model is trained. A model is identified by its text, its recipe and its seed."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError
from canen_db.engines.params import Params
from canen_db.engines.registry import ENGINES
from canen_db.models.vectors import IMPORTED
from canen_db.store.database import Connection
from canen_db.store.rows import insert_row, records, value
from canen_db.text.profiles import Profile, get_profile


@dataclass(frozen=True)
class Recipe:
    profile: Profile
    engine: str
    engine_revision: int
    params: Params

    @classmethod
    def of(cls, profile: Profile, engine: str, params: Params) -> Self:
        """Return the recipe with this version's revision of the engine."""
        return cls(profile, engine, ENGINES[engine].revision, params)

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self | None:
        """Return a stored recipe, or None if this version lacks its profile or a parameter."""
        try:
            profile, params = get_profile(row["profile"]), Params.checked(row["params"])
        except CanenError:
            return None
        profile = replace(profile, revision=row["profile_revision"])
        return cls(profile, row["engine"], row["engine_revision"], params)

    @cached_property
    def recipe_id(self) -> str:
        return _recipe_id(self.profile, self.engine, self.engine_revision, self.params.to_json())

    def model_content(self, text_digest: str, seed: int) -> str:
        """Return the content digest of the model that this recipe trains on a text."""
        parts = (text_digest, self.profile.stamp, self.engine, self.params.to_json(), str(seed))
        return stamp(*parts, *self._later_revision)

    def discovery_content(self, text_digest: str, seed: int) -> str:
        """Return the content digest of a discovery's joint model. Its engine is always fast."""
        parts = (text_digest, self.profile.stamp, self.params.to_json(), str(seed))
        return stamp(*parts, *self._later_revision)

    @property
    def _later_revision(self) -> list[str]:
        """The first release's digests have no engine revision in them, and must stay valid."""
        return [str(self.engine_revision)] if self.engine_revision > 1 else []


def register(con: Connection, recipe: Recipe) -> str:
    """Store a recipe if it is new, and return its id."""
    params = recipe.params
    return _register(
        con,
        recipe.profile,
        recipe.engine,
        recipe.engine_revision,
        params.to_json(),
        params.settings,
    )


def register_imported(con: Connection, profile: Profile, n_dimensions: int) -> str:
    """Store all that is known of how imported vectors were trained, and return its id."""
    return _register(con, profile, IMPORTED, 1, json.dumps({"vector_size": n_dimensions}), IMPORTED)


def relabel(con: Connection) -> None:
    """Make each stored label name the parameters that differ from this version's defaults."""
    for table in ("recipes", "studies"):
        trained = f"select distinct params from internal.{table} where engine != ?"
        for row in records(con, trained, [IMPORTED]):
            with suppress(CanenError):  # This version lacks one of the parameters.
                label = Params.checked(row["params"]).settings
                con.execute(
                    f"update internal.{table} set settings = ? where params = ?",
                    [label, json.dumps(row["params"])],
                )


def _recipe_id(profile: Profile, engine: str, engine_revision: int, params: str) -> str:
    return stamp(profile.name, str(profile.revision), engine, str(engine_revision), params)


def _register(
    con: Connection, profile: Profile, engine: str, engine_revision: int, params: str, label: str
) -> str:
    recipe_id = _recipe_id(profile, engine, engine_revision, params)
    if not value(con, "select 1 from internal.recipes where recipe_id = ?", [recipe_id]):
        insert_row(
            con,
            "recipes",
            recipe_id=recipe_id,
            profile=profile.name,
            profile_revision=profile.revision,
            engine=engine,
            engine_revision=engine_revision,
            params=params,
            settings=label,
        )
    return recipe_id
