"""The `canen` command. It parses arguments, calls `Corpus`, and prints."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from canen_db.base.errors import CanenError


def main(arguments: Sequence[str] | None = None) -> None:
    from canen_db.base.console import printable
    from canen_db.cli.commands import app

    # A scheduler's request to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Or Python would spend half a second, on leaving, in collecting the libraries' objects.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        app(arguments, prog_name="canen")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CanenError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            message = f"Could not use {error.filename}: {error.strerror}."
        print(f"Error: {printable(message)}", file=sys.stderr)
        sys.exit(1)
