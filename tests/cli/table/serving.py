"""A real table server on a free loopback port, and a client that plays at it as the page does."""

import threading
from contextlib import contextmanager

import httpx
import uvicorn

from ohhell_cli.table.app import make_app
from ohhell_cli.table.listening import listen
from ohhell_cli.table.roster import Roster
from ohhell_env import make_rules

SEED = 5
PATIENCE = 180  # seconds: the first use of a kernel compiles it, perhaps on a busy machine


@contextmanager
def serving(*agents, rules="oh_hell", host="127.0.0.1"):
    """Gives the address. `host` is only what the app is told: the socket is always on the loopback address."""
    rules = make_rules(rules)
    app = make_app(rules, Roster(agents, rules), host, SEED)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=1))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def connected(*agents, **settings):
    with (
        serving(*agents, **settings) as url,
        httpx.Client(base_url=f"{url}api/", timeout=PATIENCE, trust_env=False) as client,
    ):
        yield client


class Seat:
    """One match. `responses` holds the text of every answer about it."""

    def __init__(self, client, players=(None, "random", "random", "random"), **choices):
        opened = client.post("matches", json={"players": players, **choices})
        assert opened.status_code == 200, opened.text
        self._client, self._path = client, f"matches/{opened.json()['id']}"
        self.responses = [opened.text]
        self.scene = self.post("scene").json()

    def post(self, action, **fields):
        response = self._client.post(f"{self._path}/{action}", json=fields)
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
