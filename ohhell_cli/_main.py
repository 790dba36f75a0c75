"""Picks the command, and turns a user's mistake into a line and an exit status."""

import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

# Each is the function of that name in the module `ohhell_cli._<name>`, imported only when it is run.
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
    except (ValueError, TypeError, OSError, ImportError, FloatingPointError) as error:
        if os.environ.get("OHHELL_TRACEBACK"):
            raise
        print(f"error: {error}", file=sys.stderr)
        return MISTAKE
    return 0


def _run(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print("usage: ohhell COMMAND [--help]\n\nOh Hell and its relatives, for reinforcement learning.\n")
        print("\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items()))
        return
    import tyro

    from ohhell_env import __version__
    from ohhell_env._checks import unknown

    name, *flags = arguments
    if name == "--version":
        print(f"ohhell-env {__version__}")
        return
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    module = importlib.import_module(f"ohhell_cli._{name}")
    if name == "train":  # its defaults come from a file that the flags name
        module.run(flags)
    else:
        tyro.cli(getattr(module, name), args=flags, prog=f"ohhell {name}")
