"""An agent's name with its options."""

import pytest

import ohhell_env as oh
from ohhell_env.agents.loading import AgentSpec, names_code


def test_only_keys_that_name_a_parameter_are_normalised(tmp_path):
    (tmp_path / "tuned.py").write_text(
        "import ohhell_env\n"
        "class Tuned(ohhell_env.Agent):\n"
        "    def __init__(self, K, max_depth, **rest): self.given = K, max_depth, rest\n"
        "    def choose(self, view): return view.legal_actions[0]\n"
    )
    agent = oh.load_agent(f"{tmp_path}/tuned.py:Tuned:K=3,Max-Depth=2,Pool={{Run-1 = 1}}")
    assert agent.given == (3, 2, {"Pool": {"Run-1": 1}})


@pytest.mark.parametrize(
    ("text", "source", "options", "is_code"),
    [
        ("search: samples = 4", "search", {"samples": "4"}, False),
        ("runs/run-1", "runs/run-1", {}, False),
        (r"C:\runs\run-1", r"C:\runs\run-1", {}, False),
        ("variation:of=neural,scoring=pocha", "variation", {"of": "neural", "scoring": "pocha"}, False),
        ("mine:Bold:bids=[1,1]", "mine:Bold", {"bids": "[1,1]"}, True),
        ("run:network=nets:Mlp", "run", {"network": "nets:Mlp"}, True),
    ],
)
def test_a_spec_is_parted_and_joined(text, source, options, is_code):
    spec = AgentSpec.parse(text)
    assert spec == (source, options) == AgentSpec.parse(str(spec))
    assert names_code(text) == is_code


def test_a_missing_path_is_not_taken_for_the_loader_of_paths():
    with pytest.raises(ValueError, match="unknown agent 'weights'"):
        oh.load_agent("weights")
