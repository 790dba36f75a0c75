"""The routes. They are private to the page, and may change with it."""

import itertools
import json
import mimetypes
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ohhell_cli.table.form import Form
from ohhell_cli.table.guard import Guard
from ohhell_cli.table.lobby import ClosedError, Lobby
from ohhell_cli.table.match import Match, StaleError
from ohhell_cli.table.review import Review
from ohhell_cli.table.roster import USUAL_AGENT, AgentError, Roster
from ohhell_cli.table.threads import StoppingError, in_thread
from ohhell_env import Game, Rules
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.settings import check_nesting
from ohhell_env.records.record import parse_record

MAX_RECORD_BYTES = 2**20
MAX_REQUEST_BYTES = 2**13


class TooLargeError(Exception):
    """A request's body is over its limit."""


_STATUSES: dict[type[Exception], int] = {
    ValueError: 400,
    TypeError: 400,
    ClientDisconnect: 400,
    ClosedError: 404,
    StaleError: 409,
    TooLargeError: 413,
    AgentError: 502,
    StoppingError: 503,
}


def make_app(defaults: Rules, roster: Roster, host: str, seed: int) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the registry of some Windows machines says text/plain
    api = _Api(defaults, roster, seed)
    posted = {
        "/agents": api.agents,
        "/form": api.form,
        "/matches": api.open_match,
        "/matches/{id}/scene": api.match_scene,
        "/matches/{id}/play": api.play,
        "/matches/{id}/advance": api.advance,
        "/matches/{id}/opinion": api.match_opinion,
        "/matches/{id}/record": api.record,
        "/reviews": api.open_review,
        "/reviews/{id}/scene": api.review_scene,
        "/reviews/{id}/opinion": api.review_opinion,
    }
    # Only POST: a browser then always says which site is asking, and the guard can refuse it.
    routes = [Route(f"/api{path}", endpoint, methods=["POST"]) for path, endpoint in posted.items()]
    page = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(Starlette(routes=[*routes, page], exception_handlers=dict.fromkeys(_STATUSES, _refusal)), host)


class _Api:
    def __init__(self, defaults: Rules, roster: Roster, seed: int) -> None:
        self._defaults, self._roster, self._seed = defaults, roster, seed
        self._match_numbers = itertools.count()
        self._matches, self._reviews = Lobby[Match](), Lobby[Review]()

    async def agents(self, request: Request) -> Response:
        return _json({"labels": self._roster.labels, "default": self._roster.default, "usual": USUAL_AGENT})

    async def form(self, request: Request) -> Response:
        return _json(Form(self._defaults, await _fields(request)).described())

    async def open_match(self, request: Request) -> Response:
        choices = await _fields(request)
        rules, players = Form(self._defaults, choices).rules, choices.get("players")
        if not isinstance(players, list) or len(players) != rules.num_players:
            raise ValueError(f"players must be a list of {rules.num_players}, not {shown(players)}")
        number = next(self._match_numbers)

        def start() -> Match:
            return Match(Game(rules, seed=self._seed, episode_number=number), players, self._roster, self._seed)

        return _json({"id": self._matches.open(await in_thread(start))})

    async def match_scene(self, request: Request) -> Response:
        return _json(await in_thread(self._matches.find(request.path_params["id"]).content.scene))

    async def play(self, request: Request) -> Response:
        table, fields = self._matches.find(request.path_params["id"]), await _fields(request)
        return _json(await in_thread(table.content.play, fields.get("turn"), fields.get("move"), lock=table.moving))

    async def advance(self, request: Request) -> Response:
        table, fields = self._matches.find(request.path_params["id"]), await _fields(request)
        return _json(await in_thread(table.content.advance, fields.get("turn"), lock=table.moving))

    async def match_opinion(self, request: Request) -> Response:
        return await _opinion(self._matches, request)

    async def record(self, request: Request) -> Response:
        return _json({"line": await in_thread(self._matches.find(request.path_params["id"]).content.record)})

    async def open_review(self, request: Request) -> Response:
        line = await _text(request, "a record", MAX_RECORD_BYTES)
        return _json({"id": self._reviews.open(await in_thread(lambda: Review(parse_record(line), self._roster)))})

    async def review_scene(self, request: Request) -> Response:
        table, fields = self._reviews.find(request.path_params["id"]), await _fields(request)
        return _json(await in_thread(table.content.scene, fields.get("turn")))

    async def review_opinion(self, request: Request) -> Response:
        return await _opinion(self._reviews, request)


async def _opinion(lobby: Lobby[Match] | Lobby[Review], request: Request) -> Response:
    table, fields = lobby.find(request.path_params["id"]), await _fields(request)
    return _json(await in_thread(table.content.opinion, fields.get("turn"), fields.get("agent"), lock=table.advising))


async def _text(request: Request, what: str, limit: int) -> str:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise TooLargeError(f"{what} may have {limit:,} bytes at most")
    return body.decode(errors="replace")


async def _fields(request: Request) -> dict[str, Any]:
    text = await _text(request, "a request", MAX_REQUEST_BYTES)
    check_nesting(text)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError(f"a request must be a JSON object, not {shown(text)}")
    return fields


def _json(content: object, status: int = 200) -> Response:
    # As ASCII, because a record's names may hold lone surrogates, which UTF-8 cannot encode.
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, next(status for kind, status in _STATUSES.items() if isinstance(error, kind)))
