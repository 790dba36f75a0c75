"""No file causes an import. The user names the code again, with the words that the refusal gives."""

import json
import sys
from pathlib import Path

import oslex
import pytest

from ohhell_cli import main
from ohhell_training import TrainConfig, read_config, train
from runs import counters_of

SMALL = ["--num-rounds", "8", "--eval-matches", "0", "--num-threads", "1", "--width", "8", "--decisions", "1"]
STRANGER = "open('imported', 'w').close()\ndef move(view):\n    return view.legal_actions[0]\n"


@pytest.fixture(autouse=True)
def stranger(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stranger.py").write_text(STRANGER)
    yield
    sys.modules.pop("stranger", None)


@pytest.mark.parametrize(
    "opponent",
    [
        "stranger:move",
        " stranger:move ",
        "stranger.py:move",
        "stranger:move:depth=1",
        "variation:of=stranger:move",
        "Variation: Bids = stranger.py:move, overbids=0.1",
        'variation:of="stranger\\u003amove"',
        "variation:of=variation:of=stranger:move",
        "variation:of=" * 2000 + "stranger:move",
        "rival:network=stranger:move",
        "neural:weights=rival,network=stranger:move",
    ],
    ids=lambda opponent: opponent[:50],
)
@pytest.mark.parametrize("form", ["opponents = {}", 'opponents = ["self", {}]', "[opponents]\n{} = 1"])
def test_a_config_never_imports_an_opponent(capsys, opponent, form):
    Path("shared.toml").write_text(form.format(json.dumps(opponent)))
    assert main(["train", *SMALL, "--config", "shared.toml"]) == 2
    assert "never causes an import" in capsys.readouterr().err
    with pytest.raises(ValueError, match=r"shared\.toml, line 1: .*add --opponents"):
        read_config("shared.toml")
    assert not Path("imported").exists()


def test_the_refusal_has_the_words_to_type_for_a_config_and_for_a_resume(capsys):
    Path("shared.toml").write_text('imitate = "stranger.py:move"\n[opponents]\nself = 3\n"stranger.py:move" = 1')
    for command in (["--config", "shared.toml", *SMALL], ["--resume", "--decisions", "300"]):
        assert main(["train", "--out", "run", *command]) == 2
        assert not Path("imported").exists()
        words = oslex.split(capsys.readouterr().err.rpartition(" add ")[2])
        assert main(["train", "--out", "run", *command, *words]) == 0
        Path("imported").unlink()
        del sys.modules["stranger"]
    with pytest.raises(ValueError, match="never causes an import"):
        train(TrainConfig(out="run", resume=True))
    train(TrainConfig(out="run", resume=True, decisions=600, opponents=("self", "stranger.py:move")))
    assert counters_of("run")["decisions"] >= 600
    assert read_config("run/config.toml", opponents=words[1:]).opponent_weights == (3, 1)


@pytest.mark.parametrize("key", ["imitate", "init", "game", "mix"])
def test_no_other_setting_imports(key):
    Path("shared.toml").write_text(f'{key} = "stranger:move"')
    assert main(["train", *SMALL, "--config", "shared.toml"]) == 2
    assert not Path("imported").exists()
