"""Picks the command, and turns a user's mistake into a line and an exit status."""

import importlib
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence

# Each is the function of that name in the module `commands/<name>.py`, imported only when it is run.
COMMANDS = {
    "train": "Train a player with PPO",
    "evaluate": "Measure one agent against a table of another",
    "tournament": "Measure every agent against every other",
    "play": "Play in the terminal",
    "serve": "Play in the browser, and look inside agents",
    "replay": "Check and show recorded matches",
    "games": "List the presets, or the options of one",
    "bench": "Measure speed, beside other environments",
}
MISTAKE, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
_CALLERS_OF_AGENTS = ("ohhell_env.agents.agent", "ohhell_env.agents.loading")
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for consoles that are not UTF-8
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            try:
                _run(list(sys.argv[1:] if arguments is None else arguments))
            finally:
                sys.stdout.flush()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return CLOSED_PIPE
    except Exception as error:
        message = _as_mistake(error)
        if message is None or os.environ.get("OHHELL_TRACEBACK"):
            raise
        print(f"error: {message}", file=sys.stderr)
        return MISTAKE
    return 0


def _as_mistake(error: Exception) -> str | None:
    """The line to print, or None for a fault of ours, which keeps its traceback."""
    in_agent, place = False, None
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        in_agent |= module in _CALLERS_OF_AGENTS
        if in_agent and not module.startswith("ohhell_") and module.partition(".")[0] not in _LIBRARIES:
            place = f"{os.path.basename(frame.f_code.co_filename)}, line {line}"
    if place:
        return f"the agent raised {type(error).__name__}: {error} ({place}). OHHELL_TRACEBACK=1 shows more."
    if isinstance(error, MemoryError):
        return f"not enough memory: {error}"
    return (
        str(error) if isinstance(error, ValueError | TypeError | OSError | ImportError | FloatingPointError) else None
    )


def _run(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print("usage: ohhell COMMAND [--help]\n\nOh Hell and its relatives, for reinforcement learning.\n")
        print("\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items()))
        return
    import tyro

    from ohhell_env import __version__
    from ohhell_env.plumbing.checks import unknown

    name, *flags = arguments
    if name == "--version":
        print(f"ohhell-env {__version__}")
        return
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    module = importlib.import_module(f"ohhell_cli.commands.{name}")
    if name == "train":  # its defaults come from a file that the flags name
        module.run(flags)
    else:
        tyro.cli(getattr(module, name), args=flags, prog=f"ohhell {name}")
