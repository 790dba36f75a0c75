"""Teams in the arena, and agents that play as partners."""

import json

import pytest

import ohhell_env as oh
from ohhell_baselines import cross_play, evaluate, exploitability, solve
from ohhell_cli import main
from positions import move_of, trick_view

SHORT = {"teams": [0, 0, 1, 1], "hand_sizes": [3, 2]}


@pytest.mark.parametrize(
    ("partner", "tables"),
    [(None, ["hhrr", "rrhh"]), ("greedy", ["hgrr", "ghrr", "rrhg", "rrgh"])],
)
def test_the_agent_takes_each_team_or_each_seat_on_the_same_deals(tmp_path, partner, tables):
    result = evaluate("heuristic", "random", partner=partner, matches=3, record=tmp_path / "all.jsonl", **SHORT)
    records = list(oh.read_records(tmp_path / "all.jsonl"))
    assert ["".join(name[0] for name in record.players) for record in records] == tables * 3
    assert len({str(record.game.deals) for record in records}) == 3
    ours = [(record.game, record.players.index("heuristic")) for record in records]
    lines = [(line, seat) for game, seat in ours for line in game.sheet]
    made = [sum(line.bids[s] - line.tricks[s] for s in (seat, seat ^ 1)) == 0 for line, seat in lines]
    assert (result.deals, result.rounds, result.partner) == (6, len(lines), partner)
    assert result.margin == pytest.approx(sum(line.points[s] - line.points[s ^ 2] for line, s in lines) / len(lines))
    assert result.bids_made == pytest.approx(sum(made) / len(made))
    assert result.wins == pytest.approx(
        sum((s in game.winners) * 2 / len(game.winners) for game, s in ours) / len(ours)
    )


def test_a_team_of_one_agent_against_itself_is_even():
    result = evaluate("heuristic", "heuristic", matches=12, num_players=6, teams=3, hand_sizes=[3, 2])
    assert (result.is_self_play, result.margin, result.wins) == (True, 0, pytest.approx(1 / 3))


def test_cross_play_gives_each_agent_with_each_partner(tmp_path, capsys):
    results = cross_play({"good": "heuristic", "bad": "random"}, "greedy", matches=30, teams=2, hand_sizes=[5, 4])
    assert [f"{each.agent} {each.partner}" for each in results] == ["good good", "good bad", "bad good", "bad bad"]
    assert results[0].margin > results[1].margin > results[3].margin
    words = "tournament good=heuristic bad=random --cross-play --against greedy --rule teams=2 --rule hand_sizes=5,4"
    assert main([*words.split(), "--matches", "30", "--json", "--heat-map", str(tmp_path / "map.png")]) == 0
    assert json.loads(capsys.readouterr().out)["results"] == [each.to_dict() for each in results]
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_partner_without_teams_and_exact_answers_for_teams_are_refused():
    for call in (lambda: evaluate("random", partner="random"), lambda: cross_play(["random"])):
        with pytest.raises(ValueError, match="a partner needs teams"):
            call()
    for call in (lambda: solve(teams=2), lambda: exploitability("random", teams=2)):
        with pytest.raises(ValueError, match="no exact answers for teams"):
            call()
    with pytest.raises(ValueError, match="no exact answers under hook_leader_only"):
        solve(num_players=2, ranks_per_suit=2, hand_sizes=[1, 1], hook_leader_only=True)


def test_heuristic_leaves_its_partner_a_trick_that_it_would_take_from_a_rival():
    hands, moves = "2H 3C 4C | KH 5C 6C | 4H 7C 8C | 9S 3D 2D", "1 1 1 1 2H KH 4H"
    assert move_of("heuristic", trick_view(hands, "2S", moves)) == "9S"
    assert move_of("heuristic", trick_view(hands, "2S", moves, teams=2)) == "2D"


def test_heuristic_covers_its_partners_shortfall():
    hands, moves = "KH 3C 4C | 2H 5C 6C | 4H 7C 8C | AH 3H 2D", "2 2 0 0 KH 2H 4H"
    assert move_of("heuristic", trick_view(hands, "2S", moves)) == "3H"
    assert move_of("heuristic", trick_view(hands, "2S", moves, teams=2)) == "AH"


@pytest.mark.parametrize(
    ("agent", "against", "options", "matches"),
    [
        ("heuristic", "variation:alone=true", {"teams": 2}, 60),
        ("heuristic", "variation:alone=true", {"game": "wizard", "teams": 2}, 60),
        ("heuristic", "variation:alone=true", {"game": "sevens", "teams": 2, "num_players": 6}, 5000),
        ("neural", "heuristic", {"teams": 2}, 40),
        ("neural", "heuristic", {"game": "cinquillo", "teams": 2}, 600),
        ("neural", "greedy", {"game": "wizard", "teams": 2}, 10),
        ("neural", "greedy", {"num_players": 10}, 20),
    ],
)
def test_the_stronger_team_wins(agent, against, options, matches):
    assert evaluate(agent, against, matches=matches, seed=1, **options).margin_interval[0] > 0
