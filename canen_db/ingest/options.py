"""What the user can say about a load."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from canen_db.base.errors import CanenError
from canen_db.base.regions import POOLED
from canen_db.ingest import columns, path_names, times


@dataclass(frozen=True)
class IngestOptions:
    region: str | None = None
    region_from: str | None = None
    author_from: str | None = None
    # The column of each field, where it is not to be recognised. '' is no column.
    map: Mapping[str, str] = field(default_factory=dict)
    keep_retweets: bool = False
    encoding: str = "utf-8"
    date_format: str | None = None
    timezone: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        columns.check_fields(self.map)
        times.check(self.date_format, self.timezone)
        for pattern in filter(None, [self.region_from, self.author_from]):
            path_names.compiled(pattern)
        if self.region is not None:
            check_region(self.region)
        if sum(map(bool, [self.region, self.region_from, self.map.get("region")])) > 1:
            raise CanenError("Give only one of --region, --region-from and --map region=COLUMN.")
        if self.author_from and self.map.get("user_id"):
            raise CanenError("Give either --author-from or --map user_id=COLUMN, not both.")

    @property
    def chosen(self) -> dict[str, str]:
        """Return `map`, with no column for a field that is given for the whole file."""
        given = {"region": self.region or self.region_from, "user_id": self.author_from}
        return {**self.map, **{name: "" for name, is_given in given.items() if is_given}}


def check_region(name: str) -> None:
    if name.strip().lower() in ("", POOLED):
        raise CanenError(
            f"A region cannot be named '{name}'. Choose a name other than "
            f"'{POOLED}', which stands for all regions together."
        )


Options = IngestOptions
