"""What a run shows of itself: a progress bar, evaluations, metrics and a learning curve."""

import contextlib
import io
import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import Progress
from torch.utils.tensorboard import SummaryWriter

from ohhell_baselines import evaluate, exploitability
from ohhell_env.plumbing.files import write_atomically
from ohhell_training.config import share_spent
from ohhell_training.run.folder import BOARD_NAME, CURVE_NAME, EXPLOITABILITY_NAME, METRICS_NAME, skipped_if_held
from ohhell_training.run.learner import Learner
from ohhell_training.tasks import rounds_in_a_game, rules_to_evaluate, yardstick

Callback = Callable[[dict[str, float]], object]

EVALUATIONS, LOG_LINES = 10, 200  # in a whole run, however long, which keeps memory and files small
EVALUATION_SEED = 999


class Monitor:
    def __init__(self, folder: Path, learner: Learner, callback: Callback | None) -> None:
        self._folder, self._learner, self._callback = folder, learner, callback
        self._rules = rules_to_evaluate(learner.tasks[0])
        self._yardstick = yardstick(self._rules)
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._bar = Progress(console=self._console, transient=True, disable=not self._console.is_terminal)
        self._task = self._bar.add_task("Training", total=1)
        self._board = self._open_board()
        self._bar.start()

    def _open_board(self) -> SummaryWriter:
        """Events after the checkpoint belong to iterations that will be played again."""
        return SummaryWriter(str(self._folder / BOARD_NAME), purge_step=self._learner.counters.decisions + 1)

    @contextlib.contextmanager
    def moving_to(self, folder: Path) -> Iterator[None]:
        """Holds no file open meanwhile."""
        self._board.close()
        yield
        self._folder = folder
        self._board = self._open_board()

    def report(self, metrics: dict[str, float]) -> None:
        """What is due follows from the last line logged, so a resumed run makes up for one that a kill lost."""
        counters, config = self._learner.counters, self._learner.config
        last = counters.metrics[-1] if counters.metrics else {"seconds": 0, "decisions": 0}
        before = int(share_spent(config, last["seconds"], last["decisions"]) * LOG_LINES)
        now = int(self._learner.progress * LOG_LINES)
        self._bar.update(self._task, completed=self._learner.progress)
        if now == before:
            return
        line = {"iteration": counters.iteration, "decisions": counters.decisions, "seconds": counters.seconds} | metrics
        if now * EVALUATIONS // LOG_LINES > before * EVALUATIONS // LOG_LINES:
            if config.eval_matches:
                line |= self._evaluate()
            if config.exploitability:
                line |= self._exploit()
        counters.metrics.append(line)
        for name, value in line.items():
            self._board.add_scalar(name, value, counters.decisions)
        self.write_metrics()
        if self._callback:
            self._callback(dict(line))

    def write_metrics(self) -> None:
        lines = "".join(json.dumps(line) + "\n" for line in self._learner.counters.metrics)
        with skipped_if_held():
            write_atomically(self._folder / METRICS_NAME, lines.encode())

    def close(self) -> None:
        self._bar.stop()
        self._board.close()

    def _evaluate(self) -> dict[str, float]:
        learner, rules = self._learner, self._rules
        seeds = math.ceil(learner.config.eval_matches / rounds_in_a_game(rules))
        result = evaluate(learner.agent(rules), self._yardstick, rules, matches=seeds, seed=EVALUATION_SEED)
        low, high = result.margin_interval or (result.margin, result.margin)
        self._say(f"margin against {self._yardstick} {result.margin:+.2f} ({low:+.2f} to {high:+.2f})")
        figures = {"margin": result.margin, "margin_low": low, "margin_high": high}
        self._draw_curve(figures)
        return figures | ({"wins": result.wins} if rules.episode == "match" else {})

    def _exploit(self) -> dict[str, float]:
        rules, agent = self._rules, self._learner.agent(self._rules)
        played, predicted = (exploitability(agent, rules, predict=predict).nash_conv for predict in (False, True))
        self._say(f"NashConv {played:.3f} of its best moves, {predicted:.3f} of its probabilities")
        figures = {"nash_conv": played, "nash_conv_predicted": predicted}
        self._draw_exploitability(figures)
        return figures

    def _say(self, news: str) -> None:
        counters = self._learner.counters
        self._console.print(
            f"{self._learner.progress:4.0%}  {counters.seconds:5.0f} s  {counters.decisions:>13,} decisions  {news}"
        )

    def _draw_curve(self, latest: dict[str, float]) -> None:
        with self._drawing(CURVE_NAME, latest) as (axes, series):
            decisions = series["decisions"]
            axes.axhline(0, color="grey", linewidth=1, label=self._yardstick)
            axes.fill_between(decisions, series["margin_low"], series["margin_high"], alpha=0.25, label="95% interval")
            axes.plot(decisions, series["margin"], marker="o", label="this run")
            axes.set(ylabel=f"Margin a round against {self._yardstick}")
            axes.legend(loc="lower right")

    def _draw_exploitability(self, latest: dict[str, float]) -> None:
        with self._drawing(EXPLOITABILITY_NAME, latest) as (axes, series):
            for name, label in (("nash_conv", "its best moves"), ("nash_conv_predicted", "its probabilities")):
                axes.plot(series["decisions"], series[name], marker="o", label=label)
            axes.set_yscale("symlog", linthresh=0.01)  # best moves can reach 0
            axes.set(ylabel="NashConv, in points of margin a round", ylim=(0, 2 * axes.get_ylim()[1]))
            axes.legend(loc="lower left")

    @contextlib.contextmanager
    def _drawing(self, file: str, latest: dict[str, float]) -> Iterator[tuple[Axes, dict[str, list[float]]]]:
        """Gives axes, and the history of each of the `latest` figures. Saves the picture afterwards."""
        counters, rules = self._learner.counters, self._rules
        latest = latest | {"decisions": counters.decisions}
        measured = [line for line in [*counters.metrics, latest] if latest.keys() <= line.keys()]
        figure, picture = Figure(figsize=(7, 4), layout="constrained"), io.BytesIO()
        axes = figure.subplots()
        yield axes, {name: [line[name] for line in measured] for name in latest}
        axes.set(xlabel="Decisions trained on", title=f"{rules.preset}, {rules.num_players} players")
        figure.savefig(picture, format="png", dpi=110)
        with skipped_if_held():
            write_atomically(self._folder / file, picture.getvalue())
