"""Picks the command, and turns a user's mistake into a line and an exit status."""

import errno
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
    "compare": "Measure two agents on the same deals, and pair the results",
    "tournament": "Measure every agent against every other",
    "rate": "Give an agent one score on a fixed suite, for a paper",
    "collect": "Play agents, and save their moves as arrays",
    "positions": "Save single decisions with graded moves, to train a language model on",
    "exploit": "Measure what a best response gains on an agent, exactly or as a bound",
    "solve": "Solve a small game, and save the solution as an agent",
    "play": "Play in the terminal",
    "serve": "Play in the browser, and look inside agents",
    "replay": "Check and show recorded matches",
    "games": "List the presets, or the options of one",
    "compile": "Compile a game now, for a container image or a cluster",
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
    except Exception as error:
        from ohhell_env.agents.blame import fault_in

        fault = fault_in(error)
        if _is_closed_pipe(error) and not fault:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
            return CLOSED_PIPE
        message = _as_agents_fault(error, *fault) if fault else _as_mistake(error)
        if message is None or os.environ.get("OHHELL_TRACEBACK"):
            raise
        notes = [note for note in getattr(error, "__notes__", ()) if not (fault and note.startswith(fault.who))]
        print(f"error: {message}", *notes, sep="\n", file=sys.stderr)
        return MISTAKE
    return 0


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument. A bad path gets that too, but comes with its name."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")


def _as_agents_fault(error: Exception, who: str, what: str, when: str) -> str:
    """Names the last line that ran in a file that the user named."""
    from ohhell_env.agents.importing import NAMED_FILES

    places = [
        f"{os.path.basename(frame.filename)}, line {frame.lineno}"
        for raised in (error, error.__cause__ or error)
        for frame in traceback.extract_tb(raised.__traceback__)
        if os.path.realpath(frame.filename) in NAMED_FILES
    ]
    if not places and _as_mistake(error):
        return f"{who} failed {when}: {what.partition(': ')[2] or what}"
    return f"{who} raised {what}{f' ({places[-1]})' if places else ''} {when}. OHHELL_TRACEBACK=1 shows more."


def _as_mistake(error: Exception) -> str | None:
    """The line to print, or None for a fault of ours, which keeps its traceback."""
    from ohhell_env.plumbing.refusals import RefusalError

    if isinstance(error, MemoryError):
        return f"not enough memory: {error}"
    return str(error) if isinstance(error, RefusalError | OSError) else None


def _run(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print("usage: ohhell COMMAND [--help]\n\nOh Hell and its relatives, for reinforcement learning.\n")
        print("\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items()))
        return
    from ohhell_cli.terminal.arguments import call_with_flags
    from ohhell_env import __version__
    from ohhell_env.plumbing.checks import unknown

    name, *flags = arguments
    if name == "--version":
        print(f"ohhell-env {__version__}")
        return
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    module = importlib.import_module(f"ohhell_cli.commands.{name}")
    call_with_flags(getattr(module, name), flags, f"ohhell {name}")
