"""How the engine's functions are compiled, and where the machine code is kept."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.codegen import get_host_cpu_features

from canen_db.base import interrupts

Function = TypeVar("Function", bound=Callable[..., Any])

# What the code is compiled for: this processor, unless NUMBA_CPU_FEATURES says otherwise.
FEATURES: str = (
    get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)

# The functions allocate nothing, so they need not count references to arrays.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}

# numba's cache notices a change to a function's own file, but none to the files that it calls into,
# nor that bounds checks were switched on. So these go into the name under which it is kept.
_BUILD = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    + f"{FEATURES} {numba.config.BOUNDSCHECK}".encode()
).hexdigest()[:12]


def compiled(*arguments: numba.types.Type) -> Callable[[Function], Function]:
    """Compile a function for arguments of these types, or load it from the cache."""

    def decorate(function: Function) -> Function:
        function.__qualname__ += f"_{_BUILD}"
        # LLVM calls back into Python, and would lose a Ctrl-C there. So it waits for the next pass.
        with interrupts.caught() as check, event.install_listener("numba:run_pass", _Call(check)):
            return cast(Function, _compile(function, arguments))

    return decorate


def inlined(function: Function) -> Function:
    """Compile a function into those that call it. Python cannot call it."""
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **unwrapped, **_OPTIONS)(function))


def _compile(function: Callable[..., Any], arguments: tuple[numba.types.Type, ...]) -> Any:
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        try:
            dispatcher.compile(arguments)
        except (EOFError, UnpicklingError):
            dispatcher.recompile()  # This empties the cache, which is damaged.
            dispatcher.compile(arguments)
    except (RuntimeError, OSError):
        # No folder can be written to, or the disk is full.
        dispatcher = numba.njit(**_OPTIONS)(function)
        dispatcher.compile(arguments)
    dispatcher.disable_compile()
    return dispatcher


class _Call(event.Listener):  # type: ignore[misc]
    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function

    def on_start(self, _: event.Event) -> None:
        self._function()

    on_end = on_start
