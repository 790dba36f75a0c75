"""Prompts for language models, and reading a move out of a reply."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohhell_env as oh
from ohhell_env.core.descriptions import rules_in_words
from ohhell_env.core.rules import options_of
from positions import trick_view
from setups import any_setups, every_table, seeds
from walks import sampled_seats

HANDS = "9H AS TH | 4H 4C 5C | KH 2H 2D"
LEADING, BIDDING = trick_view(HANDS, "7S", "1 0 1"), trick_view(HANDS, "7S", "")
NAMING = trick_view("W1 AS | 4H J1 | KH 2D", "W2", "", "wizard")
SUITLESS = trick_view("W2 W4 J3 | 4H 4C 5C | KH 2H 2D", "7S", "1 0 1", "wizard")


def test_a_prompt_for_wizard_has_its_own_rules_and_the_choice_of_trump():
    prompt = NAMING.describe()
    assert "The first wizard takes the trick" in prompt and "Follow suit if you can." not in prompt
    assert "W2 was turned, so the dealer is to name trump." in prompt and "Trump: none" not in prompt


def test_the_words_have_a_formula_and_a_list_of_trumps():
    words = " ".join(rules_in_words(oh.make_rules(scoring="bid - off ** 2", trump=["turned", "S", "none"])))
    assert "A round scores by the formula `bid - off ** 2`, where" in words
    assert 'repeating: turned, spades, none. Where that says "turned", after the deal a card is turned up.' in words


def test_a_prompt_has_the_rules_the_standing_the_round_and_the_moves():
    prompt = trick_view(HANDS, "7S", "1 0 1 9H 4H KH 2H").describe()
    for line in (
        "# The rules of Oh Hell",
        "The dealer may not make the bids add up to the tricks.",
        "A round scores 10 + 1 a trick if the bid is made, or else nothing.",
        "Points so far: seat 0 has 0, seat 1 has 0, seat 2 has 0.",
        "Trump: spades. It was set by 7S.",
        "Seat 2 bid 1, and has taken 1.",
        "Trick 1, won by seat 2: 9H (seat 0), 4H (seat 1), KH (seat 2).",
        "Trick 2, on the table: 2H (seat 2).",
        "Your cards: TH AS.",
        "The cards of seat 1: 2 that you cannot see.",
        "Your legal moves: TH.",
        'End your reply with a line that has "Move:", one of these moves, and nothing else.',
    ):
        assert line in prompt.splitlines()


@settings(max_examples=40)
@given(any_setups, seeds)
def test_a_prompt_has_every_move_of_the_round(setup, seed):
    for game, _, seat in sampled_seats(setup.shortened(), seed, count=3):
        view = game.view(seat)
        prompt = view.describe().lower()
        for mover, move in view.history:
            assert f"{move} (seat {mover})".lower() in prompt or f"seat {mover} {move}".lower() in prompt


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
        assert rules_in_words(before.replace(**{name: value})) != rules_in_words(before), name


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
