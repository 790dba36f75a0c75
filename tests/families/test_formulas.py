"""Scoring formulas: where they can be given, what they refuse, and what a network is shown of them."""

import json
import pickle

import pytest

import ohhell_env as oh
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.records.record import parse_record, record_line
from recording import played
from reference.trick_features import COEFFICIENTS

FORMULA = "(5 + hand_size if bid == 0 else 10 + bid) if off == 0 else -off ** 2"


def test_a_formula_is_the_same_in_python_a_file_a_flag_a_pickle_and_a_record(tmp_path):
    game, path = played("wizard", max_hand=4, scoring=FORMULA), tmp_path / "house.toml"
    path.write_text(f'preset = "wizard"\nmax_hand = 4\nscoring = "{FORMULA}"')
    replayed = parse_record(record_line(game)).game
    twins = [oh.make_rules(path), pickle.loads(pickle.dumps(game.rules)), replayed.rules]
    twins += [rules_from_flags("wizard", ["max_hand=4", f"scoring={text}"]) for text in (FORMULA, json.dumps(FORMULA))]
    assert set(twins) == {game.rules}
    assert (game.rules.scoring, replayed.scores) == (FORMULA, game.scores)


def test_a_formula_as_people_paste_it_is_the_same():
    pasted = " 10 + 2 \xd7 BID if off == 0\r\n\telse\xa0\u2212Off "
    assert oh.make_rules(scoring=pasted).scoring == "10 + 2 * bid if off == 0 else -off"


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        ("10 + bids", "unknown name in the scoring formula: 'bids'. Did you mean 'bid'"),
        ("bid if bid < 99 else trick", "'trick'. Did you mean 'tricks'"),
        ("bid + min", "unknown name in the scoring formula: 'min'"),
        ("pow(bid, 2)", r"cannot have 'pow\(bid, 2\)'"),
        ("print('bid')", "cannot have"),
        ("bid.bit_length()", "cannot have"),
        ("max(bid)", "cannot have"),
        ("max(bid, 1, key=abs)", "cannot have"),
        ("abs(*bid)", "cannot have"),
        ("bid / 2", "cannot have 'bid / 2'. It may have whole numbers, \\+ - \\* //"),
        ("bid ^ 2", "cannot have"),
        ("bid * 1.5", "cannot have '1.5'"),
        ("bid * 'x'", "cannot have"),
        ("bid in (1, 2)", "cannot have"),
        ("[bid][0]", "cannot have"),
        ("(off := 1)", "cannot have"),
        ("10 + bid # if off == 0 else 0", "cannot have a comment"),
        ("10 + bid if off = 0 else 0", "cannot be read"),
        ("bid; tricks", "cannot be read"),
        ("bid\0", "cannot be read"),
        ("10 // (tricks - 2)", "divides by zero at bid=0, tricks=2, hand_size=2"),
        ("20000 * bid * tricks", "gives 120000, past the limit of 100,000 either way, at bid=2, tricks=3, hand_size=3"),
        ("-100001 * off", "gives -100001, past the limit"),
        ("9 ** 9 ** 9 ** 9", "has a power that is too large at bid=0, tricks=0, hand_size=1"),
        ("((((9 ** 30) ** 30) ** 30) ** 30) * 0", "has a power that is too large"),
        ("2 ** (tricks - bid)", "raises to a negative power at bid=1, tricks=0, hand_size=1"),
        ("-" * 200 + "bid", "nests more than 50 deep"),
        ("bid + " * 100 + "1", "longer than the limit of 400 characters"),
        ("wizzard", "unknown scoring 'wizzard'. Did you mean 'wizard'"),
        ("per-tricks", "unknown scoring 'per-tricks'. Did you mean 'per_trick'"),
        ("per tricks", "Did you mean 'per_trick'"),
        ("Off", "unknown scoring 'Off'"),
        ("10", "unknown scoring '10'"),
        ("", "unknown scoring ''"),
    ],
)
def test_what_is_not_sound_arithmetic_is_refused_when_the_rules_are_made(scoring, message):
    with pytest.raises(ValueError, match=message):
        oh.make_rules(scoring=scoring)


def test_a_formula_is_worked_out_for_the_rounds_that_can_be_played():
    rules = oh.make_rules(hand_sizes=[2, 3], scoring="6 // (hand_size - 1)")
    assert played(rules).scores == [9] * 4
    with pytest.raises(ValueError, match="divides by zero at bid=0, tricks=0, hand_size=1"):
        rules.replace(tie_break="extra_rounds")


def shown_coefficients(scoring, **options):
    env = oh.env(scoring=scoring, encoding="relative", **options)
    env.reset(seed=0)
    shown = env.layout.split(env.last()[0]["observation"])["scoring"]
    return tuple(round(scale * each / (1 - abs(each))) for scale, each in zip((10, 2, 2, 2, 2, 2), shown, strict=True))


@pytest.mark.parametrize(
    ("formula", "coefficients"),
    [
        ("tricks + 10 * (off == 0)", COEFFICIENTS["per_trick"]),
        ("0 if off else 10 + bid ** 2", COEFFICIENTS["squared"]),
        ("-10 * off or 20 + 10 * bid", COEFFICIENTS["wizard"]),
        ("10 + bid if off == 0 else -off ** 2", (10, 1, 0, 3, 0, -4)),  # -1, -5 and -9 for -1, -4 and -9
    ],
)
def test_the_relative_encoding_shows_the_nearest_coefficients(formula, coefficients):
    assert shown_coefficients(formula) == coefficients


def test_a_term_that_one_card_cannot_tell_from_another_stays_at_zero():
    assert shown_coefficients("-5 * off or 10 + 5 * bid", hand_sizes=[1]) == (10, 5, 0, -5, 0, 0)
