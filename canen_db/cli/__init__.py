"""The `canen` command. It parses arguments, calls `Corpus`, and prints."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from canen_db.base.errors import CanenError
from canen_db.base.option_names import command_line


@command_line()
def main(arguments: Sequence[str] | None = None) -> None:
    from canen_db.base.console import Console
    from canen_db.cli.commands import app

    # Treat SIGTERM, which job schedulers send, like Ctrl-C, so that temporary files are deleted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Skip the garbage collection at exit, which takes half a second with these libraries loaded.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        app(arguments, prog_name="canen")
    except BrokenPipeError:
        # A reader such as `head` closed the pipe. Silence stdout, or its last flush fails too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CanenError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            message = f"Could not use {error.filename}: {error.strerror}."
        Console().show(f"Error: {message}")
        sys.exit(1)
