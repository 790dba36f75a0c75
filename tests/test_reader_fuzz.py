"""Whatever a reader is given, it returns something sound or raises a ValueError fit to print."""

import json
import random
import warnings

import ohhell_env as oh
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.records.record import parse_record, record_line
from recording import LATER_SAMPLE, SAMPLE
from walks import finished

RECORDS = SAMPLE.read_text() + LATER_SAMPLE.read_text()
SCRAPS = [*"\"'[]{}=,.#\\\n\r\0\x1b -_09eT♠٣²İß\xa0\ufeff\ufe0f", '"""', "'''", "true", "1e999", "9" * 5000, "\\ud800"]
ODD_VALUES = [
    *(None, True, False, -1, 0, 1, 2, 7, 18, 256, 2**31, 2**63, -(2**64), 10**400, 0.5, float("nan"), float("inf")),
    *("", "none", "AS", "5o", "pass", "bid 0", "hidden", "round", "pocha", "sevens", "\x1b[2J", "\ud800"),
    *([], [[]], [0], [None], ["AS"], [0, "AS"], [1] * 1001, {}, {"made": []}, {"\x1b": 1}),
    *("wizard", "W1", "trump S", "turned", "bid - off", "9 ** 9 ** 9", "1 // bid"),
]


def garbled(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        text = (
            text[:start] + chance.choice([*SCRAPS, "", text[start // 2 : start]]) + text[start + chance.randint(0, 3) :]
        )
    return text


def with_one_change(value, chance):
    """A JSON value with one part, at any depth, replaced, dropped or doubled."""
    if not isinstance(value, list | dict) or not value or chance.random() < 0.08:
        return chance.choice(ODD_VALUES)
    changed = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (roll := chance.random()) < 0.08:
        del changed[key]
    elif roll < 0.16 and isinstance(value, list):
        changed.append(value[key])
    else:
        changed[key] = with_one_change(value[key], chance)
    return changed


def outcome(read, *arguments, refusals=ValueError):
    try:
        return read(*arguments)
    except refusals as error:
        assert str(error).isprintable(), ascii(str(error))
        assert len(str(error)) < 1000
        return None


def test_cards():
    chance = random.Random(0)
    for game in map(oh.Game, ("oh_hell", "cinquillo", "wizard")):
        for _ in range(500):
            action = outcome(game.action_id, garbled(chance.choice(game.rules.moves), chance))
            assert action is None or game.action_id(game.move_name(action)) == action


def test_rules_files(tmp_path):
    chance, path, accepted = random.Random(1), tmp_path / "house.toml", 0
    for _ in range(1000):
        options = oh.make_rules(chance.choice(oh.PRESETS)).to_dict()
        text = "\n".join(f"{name} = {json.dumps(value)}" for name, value in options.items() if value is not None)
        path.write_bytes(garbled(text, chance).encode(chance.choice(["utf-8", "utf-16", "cp1252"]), "replace"))
        if rules := outcome(oh.make_rules, path):
            accepted += 1
            assert oh.Game(rules, seed=0).legal_moves()
    assert accepted


def test_rule_flags():
    chance = random.Random(2)
    for _ in range(1000):
        preset = chance.choice(oh.PRESETS)
        name = chance.choice(list(oh.make_rules(preset).to_dict()))
        value = json.dumps(chance.choice(ODD_VALUES))
        flag = f"{name}={garbled(value, chance) if chance.random() < 0.5 else value}"
        if rules := outcome(rules_from_flags, preset, (flag,), refusals=(ValueError, TypeError)):
            assert oh.Game(rules, seed=0).legal_moves()


def random_formula(chance, depth=4):
    """Mostly arithmetic, with some of everything else that Python would parse."""
    if not depth or chance.random() < 0.2:
        return chance.choice(
            ["bid", "tricks", "off", "hand_size", "0", "2", "9"] * 9 + ["1.5", "'a'", "None", "abs", "9" * 40]
        )
    shapes = [f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "//", "**", "<", "==", "and", "or")]
    shapes += ["({} if {} else {})", "min({}, {})", "abs({})", "-{}", "(not {})"]
    odd = ["({} / {})", "({} << {})", "{}[{}]", "{}({})", "[{} for bid in {}]", "(lambda: {})", "max({})", "f'{{{}}}'"]
    return chance.choice(shapes * 9 + odd).format(*(random_formula(chance, depth - 1) for _ in range(3)))


def test_formulas_in_flags_and_records():
    chance, accepted = random.Random(5), 0
    fields = json.loads(record_line(oh.Game(seed=0, hand_sizes=[2])))
    for _ in range(1500):
        formula = random_formula(chance)
        fields["rules"]["scoring"] = formula = garbled(formula, chance) if chance.random() < 0.3 else formula
        outcome(rules_from_flags, "wizard", ("max_hand=3", f"scoring={formula}"))
        if record := outcome(parse_record, json.dumps(fields)):
            accepted += 1
            assert abs(finished(record.game).observe(0, "relative")).max() <= 1
            assert parse_record(record_line(record.game)).game.scores == record.game.scores
    assert 300 < accepted < 1200


def test_records_with_odd_values():
    chance, lines, accepted = random.Random(3), RECORDS.splitlines(), 0
    for _ in range(1500):
        line = json.dumps(with_one_change(json.loads(chance.choice(lines)), chance))
        if record := outcome(parse_record, line):
            accepted += 1
            assert parse_record(record_line(record.game, record.players)).game.history == record.game.history
    assert accepted


def test_garbled_record_files(tmp_path):
    chance, path = random.Random(4), tmp_path / "records.jsonl"
    for _ in range(400):
        path.write_bytes(garbled(RECORDS, chance).encode(chance.choice(["utf-8", "utf-16"])))
        with warnings.catch_warnings(action="ignore"):
            outcome(list, oh.read_records(path))
