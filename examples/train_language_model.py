"""Fine-tunes a language model on graded positions, goes on with GRPO, and says what each stage gained on other deals.

    python examples/train_language_model.py --model HuggingFaceTB/SmolLM2-135M-Instruct

It needs the `trl` extra, and downloads the model unless that is a folder. The defaults suit one processor core.
"""

import tempfile
from pathlib import Path

import numpy as np
import torch
import tyro
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from ohhell_baselines import grade, positions, trl_reward

LONGEST_REPLY = 8  # tokens
BATCH = 4  # positions in a step of fine-tuning
GROUPS, GROUP_SIZE = 2, 4  # positions in a step of GRPO, and replies to each


def grades_of(model, tokenizer, rows: list[dict]) -> np.ndarray:
    """Of its likeliest replies."""
    model.eval()
    marks, layout = [], {"add_generation_prompt": True, "padding": True, "return_dict": True, "return_tensors": "pt"}
    for start in range(0, len(rows), 16):
        some = rows[start : start + 16]
        prompts = tokenizer.apply_chat_template([row["prompt"] for row in some], **layout).to(model.device)
        with torch.autocast(model.device.type, torch.bfloat16):
            tokens = model.generate(**prompts, max_new_tokens=LONGEST_REPLY, do_sample=False, use_cache=True)
        replies = tokenizer.batch_decode(tokens[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True)
        marks += map(grade, replies, some)
    return np.array(marks)


def with_interval(numbers: np.ndarray) -> str:
    return f"{numbers.mean():+.2f} ± {1.96 * numbers.std(ddof=1) / len(numbers) ** 0.5:.2f}"


def main(
    model: str,
    hand_sizes: tuple[int, ...] = (1,),
    fine_tuning_steps: int = 180,
    grpo_steps: int = 30,
    tested: int = 300,
    seed: int = 0,
    out: Path | None = None,
) -> None:
    if out and out.exists():
        raise SystemExit(f"{out} already exists: name a new folder")
    set_seed(seed)
    # The rules are the same in every prompt, and would take most of the time.
    table = {"hand_sizes": hand_sizes, "episode": "round", "with_rules": False}
    rows = Dataset.from_list(positions(count=BATCH * fine_tuning_steps + GROUPS * grpo_steps, seed=seed, **table))
    taught, practised = rows.take(BATCH * fine_tuning_steps), rows.skip(BATCH * fine_tuning_steps)
    unseen = positions(count=tested, seed=seed + 1, **table)
    tokenizer = AutoTokenizer.from_pretrained(model, padding_side="left")
    network = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    no_move, stages = np.array([grade("", row) for row in unseen]), []

    def report(stage: str, marks: np.ndarray) -> None:
        gain = f", a gain of {with_interval(marks - stages[-1])}" if stages else ""
        print(
            f"{stage}: {with_interval(marks)} a position{gain}. {np.mean(marks > no_move):.0%} were legal", flush=True
        )

    def measure(stage: str) -> None:
        report(stage, marks := grades_of(network, tokenizer, unseen))
        stages.append(marks)

    report("always the first legal move", np.array([grade(row["moves"][0], row) for row in unseen]))
    measure("untrained")
    with tempfile.TemporaryDirectory() as folder:
        common = {"output_dir": folder, "seed": seed, "save_strategy": "no", "report_to": "none", "num_train_epochs": 1}
        common |= {"bf16": True, "use_cpu": not torch.cuda.is_available(), "activation_checkpointing": False}
        config = SFTConfig(per_device_train_batch_size=BATCH, learning_rate=2e-4, warmup_steps=10, **common)
        SFTTrainer(network, config, train_dataset=taught, processing_class=tokenizer).train()
        measure("fine-tuned")
        groups = {"num_generations": GROUP_SIZE, "per_device_train_batch_size": GROUPS * GROUP_SIZE}
        config = GRPOConfig(learning_rate=1e-5, max_completion_length=LONGEST_REPLY, **groups, **common)
        GRPOTrainer(network, trl_reward, config, train_dataset=practised, processing_class=tokenizer).train()
        measure("after GRPO")
    if out:
        network.save_pretrained(out)
        tokenizer.save_pretrained(out)


if __name__ == "__main__":
    tyro.cli(main)
