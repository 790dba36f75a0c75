"""The routes. They are private to the page, and may change with it."""

import asyncio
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

from ohhell_cli.table import advice
from ohhell_cli.table.form import Form
from ohhell_cli.table.guard import Guard
from ohhell_cli.table.listing import listing
from ohhell_cli.table.lobby import MAX_OPEN, ClosedError, Lobby, Table, new_key
from ohhell_cli.table.match import Match
from ohhell_cli.table.position import StaleError
from ohhell_cli.table.review import Review, review_of
from ohhell_cli.table.roster import USUAL_AGENT, AgentError, Roster
from ohhell_cli.table.saves import SaveFolder
from ohhell_cli.table.threads import StoppingError, in_thread
from ohhell_env import Rules
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError, RefusalError
from ohhell_env.plumbing.settings import check_nesting

MAX_RECORD_BYTES = 2**20
MAX_REQUEST_BYTES = 2**13


class TooLargeError(Exception):
    """A request's body is over its limit."""


# Any other error is a fault of ours, which gets status 500 and its traceback in the terminal.
_STATUSES: dict[type[Exception], int] = {
    RefusalError: 400,
    ClientDisconnect: 400,
    ClosedError: 404,
    StaleError: 409,
    TooLargeError: 413,
    AgentError: 502,
    StoppingError: 503,
}


def make_app(defaults: Rules, roster: Roster, host: str, token: str | None, seed: int, saves: Path) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the registry of some Windows machines says text/plain
    api = _Api(defaults, roster, seed, SaveFolder(saves))
    posted = {
        "/agents": api.agents,
        "/form": api.form,
        "/saves": api.saves,
        "/matches": api.open_match,
        "/matches/{id}/scene": api.match_scene,
        "/matches/{id}/play": api.play,
        "/matches/{id}/advance": api.advance,
        "/matches/{id}/opinion": api.match_opinion,
        "/matches/{id}/record": api.record,
        "/matches/{id}/costs": api.costs,
        "/matches/{id}/remove": api.remove,
        "/matches/{match}/review/scene": api.review_scene,
        "/matches/{match}/review/opinion": api.review_opinion,
        "/reviews": api.open_review,
        "/reviews/{id}/scene": api.review_scene,
        "/reviews/{id}/opinion": api.review_opinion,
        "/advice/form": api.advice_form,
        "/advice/scene": api.advice_scene,
        "/advice/opinion": api.advice_opinion,
        "/advice/undo": api.advice_undo,
        "/advice/next-deal": api.advice_next_deal,
    }
    # Only POST: a browser then always says which site is asking, and the guard can refuse it.
    routes = [Route(f"/api{path}", endpoint, methods=["POST"]) for path, endpoint in posted.items()]
    page = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app = Starlette(routes=[*routes, page], exception_handlers=dict.fromkeys(_STATUSES, _refusal))
    return Guard(app, host, token)


class _Api:
    def __init__(self, defaults: Rules, roster: Roster, seed: int, folder: SaveFolder) -> None:
        self._defaults, self._roster, self._seed, self._folder = defaults, roster, seed, folder
        self._match_numbers = itertools.count()
        self._matches, self._reviews = Lobby[Match](), Lobby[Review]()
        self._advising = asyncio.Lock()

    async def agents(self, request: Request) -> Response:
        return _json({"labels": self._roster.labels, "default": self._roster.default, "usual": USUAL_AGENT})

    async def form(self, request: Request) -> Response:
        return _json(await self._described(Form(self._defaults, await _fields(request))))

    async def saves(self, request: Request) -> Response:
        return _json(await in_thread(listing, self._folder, self._roster))

    async def open_match(self, request: Request) -> Response:
        choices = await _fields(request)
        rules, players = Form(self._defaults, choices).rules, choices.get("players")
        if not isinstance(players, list) or len(players) != rules.num_players:
            raise BadValueError(f"players must be a list of {rules.num_players}, not {shown(players)}")
        key, number = new_key(), next(self._match_numbers)
        file = self._folder.new_file(key)
        self._matches.open(key, await in_thread(Match.start, rules, players, self._seed, number, file, self._roster))
        return _json({"id": key})

    async def match_scene(self, request: Request) -> Response:
        return _json(await in_thread((await self._match(request)).content.scene))

    async def play(self, request: Request) -> Response:
        table, fields = await self._match(request), await _fields(request)
        return _json(await in_thread(table.content.play, fields.get("turn"), fields.get("move"), lock=table.moving))

    async def advance(self, request: Request) -> Response:
        table, fields = await self._match(request), await _fields(request)
        return _json(await in_thread(table.content.advance, fields.get("turn"), lock=table.moving))

    async def match_opinion(self, request: Request) -> Response:
        return await _opinion(await self._match(request), request)

    async def record(self, request: Request) -> Response:
        return _json({"line": await in_thread((await self._match(request)).content.record)})

    async def costs(self, request: Request) -> Response:
        table = await self._match(request)
        return _json({"moves": await in_thread(table.content.costs, lock=table.moving)})

    async def remove(self, request: Request) -> Response:
        await in_thread(self._folder.remove, request.path_params["id"])
        return _json({})

    async def open_review(self, request: Request) -> Response:
        line, key = await _text(request, "a record", MAX_RECORD_BYTES), new_key()
        self._reviews.open(key, await in_thread(review_of, line, self._roster))
        return _json({"id": key})

    async def review_scene(self, request: Request) -> Response:
        table, fields = await self._review(request), await _fields(request)
        return _json(await in_thread(table.content.scene, fields.get("turn")))

    async def review_opinion(self, request: Request) -> Response:
        return await _opinion(await self._review(request), request)

    async def advice_form(self, request: Request) -> Response:
        form = Form(self._defaults, await _fields(request))
        return _json(await self._described(form) | advice.questions(form.rules))

    async def advice_scene(self, request: Request) -> Response:
        fields = await _fields(request)
        return _json(await in_thread(advice.scene, Form(self._defaults, fields).rules, fields, lock=self._advising))

    async def advice_opinion(self, request: Request) -> Response:
        fields = await _fields(request)
        return _json(await in_thread(advice.opinion, Form(self._defaults, fields).rules, fields, self._roster))

    async def advice_undo(self, request: Request) -> Response:
        fields = await _fields(request)
        return _json(await in_thread(advice.undone, Form(self._defaults, fields).rules, fields))

    async def advice_next_deal(self, request: Request) -> Response:
        fields = await _fields(request)
        return _json(await in_thread(advice.next_deal, Form(self._defaults, fields).rules, fields, lock=self._advising))

    async def _described(self, form: Form) -> dict[str, Any]:
        return form.described() | {"agent": await in_thread(self._roster.default_for, form.rules)}

    async def _match(self, request: Request, parameter: str = "id") -> Table[Match]:
        """The file is the match. What is in memory only saves reading it, and loading its agents, at every move."""
        key = request.path_params[parameter]
        table = self._matches.find(key)
        if table is None or await in_thread(table.content.file.has_changed):
            file = await in_thread(self._folder.file, key)
            table = self._matches.open(key, await in_thread(lambda: Match(file.read(), file, self._roster)))
        return table

    async def _review(self, request: Request) -> Table[Review]:
        if "match" in request.path_params:
            match = await self._match(request, "match")
            return Table(await in_thread(match.content.review), advising=match.advising)
        if table := self._reviews.find(request.path_params["id"]):
            return table
        raise ClosedError(f"this record is closed: the server was restarted, or has opened {MAX_OPEN} others since")


async def _opinion(table: Table[Match] | Table[Review], request: Request) -> Response:
    fields = await _fields(request)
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
        raise BadValueError(f"a request must be a JSON object, not {shown(text)}")
    return fields


def _json(content: object, status: int = 200) -> Response:
    # As ASCII, because a record's names may hold lone surrogates, which UTF-8 cannot encode.
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, next(status for kind, status in _STATUSES.items() if isinstance(error, kind)))
