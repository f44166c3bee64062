"""Prints results. The renderer is imported only when needed, to keep `canen --help` quick."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from canen_db.present.blocks import Block


def show(blocks: Iterable["Block"]) -> None:
    from canen_db.present import terminal

    terminal.show(blocks)


def show_frame(frame: Any) -> None:
    from canen_db.present import blocks, terminal

    terminal.show_listing(blocks.Table.from_frame(frame))


def show_models(frame: Any) -> None:
    from canen_db.present import models, terminal

    terminal.show_listing(models.table(frame))
