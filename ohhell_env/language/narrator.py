"""What a seat is told at each of its turns: the lines of `describe` that it has not had yet."""

from ohhell_env.core.descriptions import opening_lines, round_lines, seating_text, totals_line, turn_lines
from ohhell_env.core.view import View


class Narrator:
    """For one seat's match. It is shown views and nothing else, so it cannot tell a secret."""

    def __init__(self) -> None:
        self._round: int | None = None  # that of the last view
        self._told: set[str] = set()

    def news(self, view: View) -> str:
        lines = [seating_text(view.rules, view.seat)] if self._round is None else []
        if view.round != self._round:
            for ended in view.earlier_rounds:
                if (self._round or 0) <= ended.round < view.round:
                    lines += self._about_round(ended)
        lines += self._about_round(view)
        if view.phase != "over":
            return "\n".join(lines + turn_lines(view))
        return "\n".join(lines + [f"The match is over. {totals_line(view)}"] * (view.rules.episode == "match"))

    def _about_round(self, view: View) -> list[str]:
        lines = round_lines(view)
        if view.round == self._round:
            # A list of moves that has grown goes on from where it was.
            starts = tuple([f"{gone[:-1]}, " for gone in self._told.difference(lines)])
            news = [
                _after(starts, line) if line.startswith(starts) else line for line in lines if line not in self._told
            ]
        else:
            news = opening_lines(view) + lines
        self._round, self._told = view.round, set(lines)
        return news


def _after(starts: tuple[str, ...], line: str) -> str:
    return next(f"Then {line[len(start) :]}" for start in starts if line.startswith(start))
