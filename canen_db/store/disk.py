"""A full disk, which each library reports in its own way."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from canen_db.errors import CanenError

_CAUSES = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


class DiskFull(CanenError):
    pass


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn any error that comes of having no room to write into DiskFull."""
    try:
        yield
    except DiskFull:
        raise
    except Exception as error:
        if cause := next((one for one in _CAUSES if one in str(error)), None):
            raise DiskFull(
                f"There is no room to write in {folder} ({cause}). Nothing is half stored, and "
                "what was finished is kept. Free some space and run the command again."
            ) from error
        raise
