"""A real table server on a free loopback port, and a client that plays at it as the page does."""

import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn

from ohhell_cli.table.app import make_app
from ohhell_cli.table.listening import listen
from ohhell_cli.table.position import Position
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.save_format import PERSON, SavedMatch, parse_saved, text_of
from ohhell_env import Game, make_rules

SEED = 5
PATIENCE = 180  # seconds: the first use of a kernel compiles it, perhaps on a busy machine


@contextmanager
def serving(*agents, rules="oh_hell", host="127.0.0.1", token=None, saves=None, seed=SEED, port=0):
    """Gives the address. `host` is only what the app is told: the socket is always on the loopback address."""
    rules = make_rules(rules)
    with tempfile.TemporaryDirectory() as scratch, listen("127.0.0.1", port) as listener:
        app = make_app(rules, Roster(agents, rules), host, token, seed, saves or Path(scratch))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def connected(*agents, **settings):
    with serving(*agents, **settings) as url, client_of(url) as client:
        yield client


def client_of(url):
    return httpx.Client(base_url=f"{url}api/", timeout=PATIENCE, trust_env=False)


def dealt(preset, hands, turned, dealer, moves=(), **options):
    """A match of one round, unless the options say otherwise, with hands such as "AS 2H | KS 3H | 4C 5C"."""
    hands = [hand.split() for hand in hands.split("|")]
    options = {"num_players": len(hands), "hand_sizes": [len(hands[0])]} | options
    game = Game(preset, seed=0, deals=[{"dealer": dealer, "hands": hands, "turned": turned}], **options)
    for move in moves:
        game.step(move)
    return game


def saved(folder, game, key="mine", bot="random", you=0):
    """Puts a game among the saved matches, and returns the page's address for it."""
    labels = [PERSON if seat == you else bot for seat in range(game.rules.num_players)]
    folder.mkdir(exist_ok=True)
    (folder / f"{key}.json").write_text(text_of(SavedMatch(Position(game), labels, you, 0, 0)))
    return f"#match/{key}"


def game_at(phase, preset, seat=0, **options):
    """With this seat to move in that phase."""
    game = Game(preset, seed=0, **options)
    while (game.current_player, game.phase) != (seat, phase):
        game.step(game.legal_moves()[0])
    return game


def played_out(preset, **options):
    game = Game(preset, seed=0, **options)
    while not game.is_over:
        game.step(game.legal_moves()[0])
    return game


def position_in(file):
    return parse_saved(file.read_text()).position


class Seat:
    """One match: a new one, or the saved one with this `key`. `responses` holds the text of every answer about it."""

    def __init__(self, client, players=(None, "random", "random", "random"), *, key=None, **choices):
        self.client, self.id, self.responses = client, key, []
        if key is None:
            opened = client.post("matches", json={"players": players, **choices})
            assert opened.status_code == 200, opened.text
            self.id, self.responses = opened.json()["id"], [opened.text]
        self.scene = self.post("scene").json()

    def post(self, action, **fields):
        response = self.client.post(f"matches/{self.id}/{action}", json=fields)
        self.responses.append(response.text)
        return response

    @property
    def turn(self):
        return self.scene["turn"]

    @property
    def legal(self):
        return [offer["move"] for offer in self.scene["moves"] if not offer["why_not"]]

    @property
    def barred(self):
        return [offer["move"] for offer in self.scene["moves"] if offer["why_not"]]

    def step(self):
        """Makes your first legal move, or else lets the table go on."""
        if self.legal:
            response = self.post("play", turn=self.turn, move=self.legal[0])
        else:
            response = self.post("advance", turn=self.turn)
        assert response.status_code == 200, response.text
        self.scene = response.json()

    def play_until(self, condition):
        while not condition(self.scene):
            self.step()
        return self


def is_over(scene):
    return scene["phase"] == "over"


def is_your_turn(scene):
    return bool(scene["moves"])
