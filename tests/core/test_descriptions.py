"""Prompts for language models, and reading a move out of a reply."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohhell_env as oh
from ohhell_env.core.descriptions import preset_in_words, rules_in_words
from ohhell_env.core.rules import options_of
from positions import trick_view
from setups import any_setups, every_table, seeds
from walks import finished, sampled_seats

HANDS = "9H AS TH | 4H 4C 5C | KH 2H 2D"
LEADING, BIDDING = trick_view(HANDS, "7S", "1 0 1"), trick_view(HANDS, "7S", "")
NAMING = trick_view("W1 AS | 4H J1 | KH 2D", "W2", "", "wizard")
SUITLESS = trick_view("W2 W4 J3 | 4H 4C 5C | KH 2H 2D", "7S", "1 0 1", "wizard")


def test_a_prompt_for_wizard_has_its_own_rules_and_the_choice_of_trump():
    prompt = NAMING.describe()
    assert "The first wizard in the trick takes it" in prompt and "must follow suit" not in prompt
    assert "W2 was turned, so the dealer is to name trump." in prompt and "Trump: none" not in prompt


def test_the_words_have_a_formula_and_a_list_of_trumps():
    words = " ".join(rules_in_words(oh.make_rules(scoring="bid - off ** 2", trump=["turned", "S", "none"])))
    assert "A round scores by the formula `bid - off ** 2`, which" in words
    assert 'repeating: turned, spades, none. Where that says "turned", after the deal one more card is turned' in words


def test_a_prompt_is_the_rules_the_position_and_how_to_reply():
    view = trick_view(HANDS, "7S", "1 0 1 9H 4H KH 2H")
    assert view.describe(rules=False).splitlines() == [
        "You are seat 0. Turns go from seat 0 up to seat 2, and round again.",
        "Round 1. Seat 2 dealt.",
        "Totals: 0 for you, 0 for seat 1, 0 for seat 2.",
        "3 cards each. Trump: spades, set by 7S.",
        "You bid 1.",
        "Seat 1 bid 0.",
        "Seat 2 bid 1.",
        "Trick 1: you 9H, seat 1 4H, seat 2 KH. Seat 2 took it (1 so far).",
        "Trick 2: seat 2 2H.",
        "Your cards: TH AS.",
        "Your legal moves: TH.",
    ]
    rules, position, ending = view.describe().split("\n\n")
    assert rules.splitlines() == ["# The rules of Oh Hell", *rules_in_words(view.rules)]
    assert position == f"# The position\n{view.describe(rules=False)}" and '"Move:"' in ending
    with pytest.raises(TypeError, match="rules must be true or false"):
        view.describe("no")


@settings(max_examples=40)
@given(any_setups, seeds)
def test_a_prompt_has_every_move_of_the_round_and_every_card_that_is_seen(setup, seed):
    for game, _, seat in sampled_seats(setup.shortened(), seed, count=3):
        view = game.view(seat)
        position = view.describe(rules=False).lower().replace("you ", f"seat {seat} ")
        for mover, move in view.history:
            assert f"seat {mover} {move}".lower() in position or (move.startswith("trump") and "named" in position)
        for holder, cards in enumerate(view.known_hands):
            start = "your cards:" if holder == seat else f"seat {holder} holds"
            assert not cards or f"{start} {' '.join(cards)}.".lower() in position
        if "Trick" in view.describe(rules=False):
            takers = re.findall(r"seat (\d) took it", position)
            assert [takers.count(str(each)) for each in range(len(view.tricks))] == view.tricks


def points_by_the_words(words, bid, tricks):
    sentence = re.search(rf"A {'made' if bid == tricks else 'missed'} bid scores (.*?)\.", words)[1]
    units = {"": 1, "for each trick taken": tricks, "times the square of the bid": bid**2}
    units["for each trick over or under the bid"] = abs(tricks - bid)
    terms = re.findall(r"(-?\d+) points? ?([^,]*)", sentence.replace("minus ", "-"))
    return sum(int(number) * units[unit] for number, unit in terms)


@settings(max_examples=30)
@given(st.builds(oh.Scoring, **dict.fromkeys(vars(oh.Scoring()), st.integers(-3, 3))), seeds)
def test_the_words_of_a_scoring_give_the_engines_points(scoring, seed):
    game = finished(oh.Game(hand_sizes=[2, 3, 2], scoring=scoring, seed=seed), seed)
    words = " ".join(rules_in_words(game.rules))
    for line in game.sheet:
        assert [points_by_the_words(words, *each) for each in zip(line.bids, line.tricks, strict=True)] == line.points


def test_the_words_share_a_tie_at_the_target_as_the_engine_does():
    rules = oh.make_rules("pocha", hand_sizes=[1], hook=False, target_score=10)
    game = oh.Game(rules, seed=0)
    while not game.is_over:
        game.step(game.legal_moves()[0])
    assert (len(game.sheet), game.scores.count(10)) == (1, 3)
    assert "leaves a total of 10 or more, and a tie is then shared, with no extra round." in rules_in_words(rules)[-1]


@pytest.mark.parametrize(
    ("preset", "options", "untrue"),
    [
        ("pocha", {"must_head": False, "must_trump": False, "scoring": "exact"}, "beat the table|higher than|pay"),
        ("pocha", {"episode": "round"}, "extra round|next round"),
        ("cinquillo", {"opening_card": "6o"}, "five|rank 5"),
        ("fan_tan", {"scoring": "wins"}, "pot|chips"),
        ("sevens", {"free_pass": True, "free_passes": 0}, "although"),
        ("oh_hell", {"trump": ["S"], "max_hand": 13}, "turned|no trump\\."),
    ],
)
def test_the_words_do_not_keep_what_a_house_rule_has_changed(preset, options, untrue):
    assert not re.search(untrue, " ".join(rules_in_words(oh.make_rules(preset, **options))))


CHANGES = {
    "oh_hell": {
        "num_players": 5, "schedule": "up", "max_hand": 5, "hand_sizes": [3], "episode": "round", "num_suits": 3,
        "ranks_per_suit": 12, "trump": ["S"], "full_deal_trump": "dealer_card", "hook": False, "bidding": "hidden",
        "forehead": True, "must_head": False, "must_trump": True, "head_after_ruff": False, "double_suit": "H",
        "scoring": oh.Scoring(missed=-3), "sweep_bonus": True, "tie_break": "extra_rounds",
        "hook_from": 3, "target_score": 100, "high_three": False, "hook_leader_only": True, "teams": 2,
    },
    "sevens": {
        "num_players": 2, "num_rounds": 9, "target_score": 50, "episode": "round", "opening": "any", "free_pass": True,
        "ace_high": True, "scoring": "chips", "opening_card": "7H", "free_passes": 3, "teams": 2,
    },
}  # fmt: skip
FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
UNKNOWN_ENDS = (
    "[/THINK]Move: AS", "</reasoning>The ace", "◁/think▷I take the ace", "<|end_of_thought|>AS",
    "assistantfinalMove: AS",
    "assistantfinalAS", "\n...done thinking.\nThe ace, then", ". Final answer: AS", " ### Response: the ace",
)  # fmt: skip
NEEDED_FIRST = {
    "full_deal_trump": oh.make_rules(max_hand=13),
    "high_three": oh.make_rules("pocha"),
    "free_passes": oh.make_rules("sevens", free_pass=True),
}


@pytest.mark.parametrize("preset", CHANGES)
def test_every_option_changes_the_words(preset):
    base = oh.make_rules(preset, **({"must_head": True} if preset == "oh_hell" else {}))
    assert CHANGES[preset].keys() == options_of(base).keys()
    for name, value in CHANGES[preset].items():
        before = NEEDED_FIRST.get(name, base)
        words = [
            set(rules_in_words(each)) - {preset_in_words(each).summary}
            for each in (before, before.replace(**{name: value}))
        ]
        assert words[0] != words[1], name


@pytest.mark.parametrize(
    ("preset", "name", "values"),
    [
        ("oh_hell", "scoring", ["exact", "per_trick", "penalty", "squared", "pocha", "wizard"]),
        ("oh_hell", "bidding", ["in_turn", "hidden", "secret"]),
        ("sevens", "scoring", ["points", "points_penalty", "chips", "wins", "pips"]),
        ("wizard", "num_wizards", range(5)),
        ("wizard", "num_jesters", range(5)),
    ],
)
def test_every_value_has_words_of_its_own(preset, name, values):
    words = {tuple(rules_in_words(oh.make_rules(preset, episode="round", **{name: value}))) for value in values}
    assert len(words) == len(values)


@pytest.mark.parametrize(
    ("view", "reply", "move"),
    [
        (LEADING, "as", "AS"),
        (LEADING, ' "10h". ', "TH"),
        (LEADING, "As the leader, I could try 9H or TH.\n\n**Move:** `AS`", "AS"),
        (LEADING, "TH is risky. Final move: the Ten of Hearts.", "TH"),
        (LEADING, '{"reason": "9H is weak", "move": "A♠️"}', "AS"),
        (LEADING, '```json\n{\n  "move": "A\\u2660",\n  "then": "TH"\n}\n```', "AS"),
        (LEADING, "Move: 9H\r\nThat keeps AS for the last trick.", "9H"),
        (LEADING, "<think>Move: AS? Or \\boxed{TH}.</think>\n9H", "9H"),
        (LEADING, "Move: AS\nNo.</think><answer>\n9♥\n</answer>", "9H"),
        (LEADING, "Not AS, so $\\boxed{\\text{9H}}$", "9H"),
        (LEADING, "Move: \\boxed{9H}\n<answer>Move: 9h</answer>", "9H"),
        (LEADING, '<answer>{"move": "TH"}</answer>', "TH"),
        (LEADING, f"<|channel|>analysis<|message|>One option.\nMove: 9H\nNo, the ace{FINAL}Move: AS", "AS"),
        (LEADING, "Move: TH\nReason: it is the best that my hand has.", "TH"),
        (BIDDING, "2", "bid 2"),
        (BIDDING, '{"move": 2}', "bid 2"),
        (BIDDING, "With AS and TH that is 1.5 tricks.\nMove: I bid two.", "bid 2"),
        (BIDDING, "Move:\n1", "bid 1"),
        (NAMING, "Move: hearts", "trump H"),
        (NAMING, "Move: trump diamonds", "trump D"),
        (SUITLESS, "Wizard", "W2"),
        (SUITLESS, "Move: a jester", "J3"),
        (SUITLESS, "Move: wizard\n<answer>W4</answer>", "W4"),
    ],
)
def test_a_move_is_read_out_of_a_reply(view, reply, move):
    assert view.read_move(reply) == move


@pytest.mark.parametrize(
    ("view", "reply", "message"),
    [
        (LEADING, "As you wish, ah well.", "names no move.*Legal moves: 9H, TH, AS"),
        (LEADING, "Either AS or 9H.", "names no move"),
        (LEADING, "I play 9H. That keeps AS for the last trick.", "names no move"),
        (LEADING, "Anything but AS.", "names no move"),
        (LEADING, "A bad move: AS", "names no move"),
        (LEADING, "Move: not AS", "names no move"),
        (LEADING, "Move: \\boxed{AS} or 9H", "names no move"),
        (LEADING, "Move: 9H. Move: AS", "names no move"),
        (LEADING, "<think>\nMove: AS\n", "names no move"),
        (LEADING, "Move: 9H\nNo, wait.\nMove: AS", r"disagree \(9H, AS\)"),
        (LEADING, '{"move": "TH"}\n\\boxed{AS}', r"disagree \(AS, TH\)"),
        (BIDDING, "Move: .1", "names no move"),
        (BIDDING, "Move: -1", "names no move"),
        (LEADING, "AS is best. Move: I resign", "names no move"),
        (LEADING, "Move: KH", "names KH, but that card is not in the hand"),
        (BIDDING, "I bid 10", "names no move"),
        (BIDDING, "I bid 1.5", "names no move"),
        (LEADING, "<|channel|>analysis<|message|>Hm.\nMove: 9H\nNo, the ace<|end|>", "names no move"),
        *((LEADING, f"One option.\nMove: 9H\nNo, the ace is better{end}", "goes on after") for end in UNKNOWN_ENDS),
        (LEADING, '{"move": "9H"} No.\n</scratch>the ace', "goes on after"),
        (LEADING, "\\boxed{9H}. No.[/THINK]The ace it is", "goes on after"),
    ],
)
def test_a_reply_without_one_legal_move_says_why(view, reply, message):
    with pytest.raises(oh.IllegalMoveError, match=message):
        view.read_move(reply)


@every_table
def test_every_legal_move_is_read_back(setup):
    for game, _, seat in sampled_seats(setup, seed=0, count=6):
        view = game.view(seat)
        for move in view.legal_moves:
            assert view.read_move(f"Let me see.\nMove: {move}") == view.read_move(move) == move


@settings(max_examples=300)
@given(
    st.lists(st.text(max_size=3) | st.sampled_from(["Move:", " ", "AS", "bid ", "1", " of ", "<answer>", "\n", "♠"]))
)
def test_any_reply_gives_a_legal_move_or_an_error_fit_to_print(parts):
    for view in (LEADING, BIDDING):
        try:
            assert view.read_move("".join(parts)) in view.legal_moves
        except oh.IllegalMoveError as error:
            assert str(error).isprintable() and len(str(error)) < 1000
