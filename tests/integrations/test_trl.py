"""`positions` in Hugging Face's `datasets` and TRL, with a tiny model whose replies are scripted."""

import os

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

import json
import re
import runpy

import datasets
import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from trl import GRPOConfig, GRPOTrainer

from models import legal_moves_in
from ohhell_baselines import grade, positions, trl_reward
from ohhell_cli import main
from pages import ROOT

TEMPLATE = (
    "{% for message in messages %}{{ message.role }}: {{ message.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant: {% endif %}"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model of one layer, with a token for each byte."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    bytewise = Tokenizer(models.BPE({letter: number for number, letter in enumerate(letters)}, []))
    bytewise.pre_tokenizer, bytewise.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=bytewise, eos_token="<end>", pad_token="<pad>", chat_template=TEMPLATE
    )
    transformers.set_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id, "bos_token_id": None}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=len(tokenizer), **shape, **ends))
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path_factory.getbasetemp() / "model")
    return str(tmp_path_factory.getbasetemp() / "model")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "positions.jsonl"
    assert main(["positions", "--count", "4", "--rule", "hand_sizes=2", "--position-alone", "--out", str(path)]) == 0
    return path, datasets.load_dataset("json", data_files=str(path), split="train", cache_dir=str(tmp_path))


def test_datasets_loads_the_rows_as_they_are_and_joins_those_of_other_games(saved):
    path, rows = saved
    assert rows.to_list() == [json.loads(line) for line in path.read_text().splitlines()]
    others = datasets.Dataset.from_list(positions("cinquillo", count=2, samples=32))
    assert [grade(row["completion"], row) for row in datasets.concatenate_datasets([rows, others])] == [0] * 6


@pytest.mark.parametrize("do_replies_differ", [True, False])
def test_grpo_has_a_gradient_exactly_when_the_grades_of_a_group_differ(folder, saved, tmp_path, do_replies_differ):
    model, tokenizer = (
        transformers.AutoModelForCausalLM.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    rows, replies = saved[1].select([0]), []

    def generate(input_ids, **settings):
        """A random model would never name a move."""
        moves = legal_moves_in(tokenizer.decode(input_ids[0]))
        replies[:] = (
            [f"Move: {moves[0]}", f"Move: {moves[-1]}", "Hm.", "Move: 2C"] if do_replies_differ else ["Hm."] * 4
        )
        ends = tokenizer(
            [f"{reply}<end>" for reply in replies], padding=True, padding_side="right", return_tensors="pt"
        )
        return torch.cat([input_ids, ends["input_ids"]], dim=1)

    model.generate = generate
    settings = {"num_generations": 4, "per_device_train_batch_size": 4, "max_steps": 1, "logging_steps": 1}
    config = GRPOConfig(tmp_path / "out", use_cpu=True, bf16=False, report_to="none", save_strategy="no", **settings)
    trainer = GRPOTrainer(model, trl_reward, config, train_dataset=rows, processing_class=tokenizer)
    trainer.train()
    log = trainer.state.log_history[0]
    assert log["reward"] == pytest.approx(sum(grade(reply, rows[0]) for reply in replies) / 4, abs=1e-4)
    assert (log["grad_norm"] > 0) == do_replies_differ


def test_the_example_measures_each_stage_and_saves_a_model_that_has_changed(folder, tmp_path, capsys):
    example = runpy.run_path(str(ROOT / "examples" / "train_language_model.py"))["main"]
    example(folder, fine_tuning_steps=2, grpo_steps=1, tested=4, out=tmp_path / "out")
    stages = re.findall(r"^([\w -]+): \S+ ± \S+ a position.* (\d+)% were legal", capsys.readouterr().out, re.MULTILINE)
    assert stages == [
        ("always the first legal move", "100"),
        ("untrained", "0"),
        ("fine-tuned", "0"),
        ("after GRPO", "0"),
    ]
    before, after = (transformers.AutoModelForCausalLM.from_pretrained(each) for each in (folder, tmp_path / "out"))
    assert not torch.equal(before.lm_head.weight, after.lm_head.weight)
