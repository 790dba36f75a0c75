"""`ohhell serve`: a card table in the browser."""

from pathlib import Path

import platformdirs

from ohhell_cli.terminal.flags import GameFlag, RuleFlags
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import import_extra, seed_or_fresh, whole_number
from ohhell_env.plumbing.refusals import BadValueError

MAX_PORT = 65_535


def serve(
    agents: tuple[str, ...] = (),
    /,
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    port: int = 8000,
    host: str = "127.0.0.1",
    open: bool = True,
    seed: int | None = None,
    saves: Path | None = None,
) -> None:
    """Play in the browser, and look inside agents. --game and --rule set what the page's form starts with.

    Args:
        agents: Agents to offer beside the built-in ones: a run's folder, weights, or module:attribute.
        port: The port to listen on; 0 takes any free one.
        host: The address to listen on. Beyond this computer, the table needs the token in the printed address.
        open: Whether to open the page in a browser.
        seed: Fixes the deals, so that the same matches come in the same order each time the server starts.
        saves: The folder in which matches are kept. By default, one in your user's data folder.
    """
    for module in ("starlette", "uvicorn"):
        import_extra(module, "table")
    from ohhell_cli.table.app import make_app
    from ohhell_cli.table.listening import listen, run, token_for
    from ohhell_cli.table.roster import Roster

    rules, seed = rules_from_flags(game, rule), seed_or_fresh(seed)
    if saves is not None and saves.expanduser().is_file():
        raise BadValueError(f"--saves must be a folder, but {saves} is a file")
    folder = saves.expanduser() if saves else platformdirs.user_data_path("ohhell-env", appauthor=False) / "matches"
    with listen(host, whole_number("--port", port, 0, MAX_PORT)) as listener:
        token = token_for(listener)
        run(make_app(rules, Roster(agents, rules), host, token, seed, folder), listener, token, opens_browser=open)
