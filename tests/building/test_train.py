"""`train`, `merge` and `compare`, on real but tiny models."""

import json
import os
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest
import torch
from lm_eval import simple_evaluate
from safetensors.torch import load_file
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

import polyjudge
from polyjudge import Judge
from polyjudge._building.training_config import read_training_config
from polyjudge._building.trl_trainer import EpochDecayTrainer, Tuner
from polyjudge._data.model_folder import read_training_record
from polyjudge._runs.leakage import leakage_warning
from support import MODEL, ROOT, SMALL_MODEL, inspect_metrics, lm_eval_metrics, run, run_inspect, task_manager, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_local_models")]

STARTERS = [f"judge_starter_{code}" for code in ("en", "es", "eu")]
QUICK = ("-T", "gradient_accumulation_steps=1")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Random weights and a small vocabulary, for the tests that are about everything but learning."""
    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    torch.manual_seed(0)
    sizes = {
        "max_position_embeddings": 4096,
        "hidden_size": 16,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    tokenizer = tokenizer.train_new_from_iterator([(ROOT / "scorers/packs/en.yaml").read_text("utf-8")], 600)
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), tie_word_embeddings=True, **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def train(cli, tiny):
    def train(*arguments, output="judge", steps=1, code=0):
        return cli("train", *arguments, "--base", tiny, "-o", output, "--max-steps", steps, *QUICK, code=code)

    return train


@pytest.fixture
def taught(monkeypatch):
    """What the trainer's own batches hold: the text without a loss, and the text with one."""
    texts = []
    real = EpochDecayTrainer.train

    def spy(self, **options):
        for batch in self.get_train_dataloader():
            ids, scored = batch["input_ids"][0], batch["labels"][0] != -100
            texts.append(tuple(self.processing_class.decode(ids[part]) for part in (~scored, scored)))
        return real(self, **options)

    monkeypatch.setattr(EpochDecayTrainer, "train", spy)
    return texts


def chat(prompt, model):
    message = [{"role": "user", "content": prompt}]
    return AutoTokenizer.from_pretrained(model).apply_chat_template(message, tokenize=False, add_generation_prompt=True)


def test_real_steps_lower_the_loss_and_the_result_loads_in_both_harnesses(cli):
    write("short.jinja", "{{ response }}\n{{ ask }}")
    cli(
        "train",
        STARTERS[0],
        "--base",
        SMALL_MODEL,
        "-o",
        "judge",
        "--max-steps",
        8,
        "--set",
        "template=short.jinja",
        *QUICK,
        "-T",
        "learning_rate=1e-3",
    )
    Path("short.jinja").unlink()
    losses = read_training_record(Path("judge")).losses
    assert len(losses) == 8 and max(losses[-3:]) < 0.6 * losses[0]
    manager = task_manager(settings={"preset": "judge/judge.yaml"})
    results = simple_evaluate(
        "hf", "pretrained=judge", [STARTERS[1]], limit=2, device="cpu", apply_chat_template=True, task_manager=manager
    )
    log = run_inspect(f"polyjudge/{STARTERS[1]}", model="hf/judge", task_args={"preset": "judge/judge.yaml"}, limit=2)
    ours, theirs = lm_eval_metrics(results, STARTERS[1]), inspect_metrics(log)
    assert ours["read"] == theirs["read"] == 1 and ours["mse"] == pytest.approx(theirs["mse"], abs=0.05)


def test_the_prompts_are_the_scorers_and_the_loss_covers_the_answer_only(train, taught, server, tiny):
    train(STARTERS[0], STARTERS[2], "--translated-instructions", "--holdout", 0)
    server.reply = lambda prompt, body: "[RESULT] 3"
    sent = {}
    for task, language in ((STARTERS[0], "en"), (STARTERS[2], "eu")):
        assert "mode: probability" in Path(f"judge/judge_{language}.yaml").read_text()
        server.requests.clear()
        with pytest.raises(polyjudge.PolyjudgeError, match="log-probabilities"):
            polyjudge.rate(polyjudge.load(task), Judge(model=MODEL, preset=f"judge/judge_{language}.yaml"), limit=1)
        sent[language] = dict(taught)[chat(server.prompts[0], tiny)]
    assert len(taught) == 80 and sent["en"][-11] == sent["eu"][-11] in "12345"
    assert (
        sent["en"].startswith("Score: ") and sent["eu"].startswith("Puntuazioa: ") and sent["eu"].endswith("<|im_end|>")
    )


def test_feedback_collections_columns_teach_feedback_then_score(train, taught):
    row = {"orig_instruction": "Q", "orig_response": "R", "orig_criteria": "Good?", "orig_score3_description": "So-so."}
    rows = [{"orig_feedback": "Thin. So the overall score is 3.", "orig_score": "3"}]
    rows += [{"orig_feedback": "Fine. [RESULT] 5", "orig_score": 2}, {"orig_feedback": "", "orig_score": 4}]
    write("fc.jsonl", "".join(json.dumps(row | rating) + "\n" for rating in rows))
    done = train("fc.jsonl", "--preset", "prometheus", "--holdout", 0)
    ((prompt, answer),) = taught
    assert "[Good?]\nScore 3: So-so." in prompt and answer == "Thin. So the overall score is 3.\n\n[RESULT] 3<|im_end|>"
    assert "1 with feedback that states another verdict, 1 with no feedback" in done.err


def test_pairs_are_taught_in_both_orders(train, taught):
    write("p.csv", "id,input,response,response_b,Ane\n1,q,good,bad,A\n")
    train("p.csv", "--human", "Ane", "--holdout", 0)
    assert {("good" in prompt.split("</response_a>")[0][-9:], answer[:10]) for prompt, answer in taught} == {
        (True, "Verdict: A"),
        (False, "Verdict: B"),
    }


def test_a_teachers_verdicts_replace_the_labels(cli, train, taught, server):
    server.reply = lambda prompt, body: "Why not.\n[RESULT] 2"
    cli("rate", STARTERS[0], "--model", MODEL, "-o", "study", "--limit", 4)
    train("study", "--teacher", MODEL, "--holdout", 0)
    assert [answer for _, answer in taught] == ["Why not.\n\n[RESULT] 2<|im_end|>"] * 4


def test_the_comparison_refuses_what_was_trained_on_and_pairs_the_rest(cli, train, tiny):
    train(STARTERS[0], "--holdout", 0.15, output="mono")
    train(STARTERS[0], STARTERS[2], "--holdout", 0.15, "--full", output="multi")
    assert "| eu | correctness | designed |" in Path("multi/README.md").read_text()
    models = ("--model", "mono", "--model", "multi", "--model", tiny, "--set", "max_tokens=1", "-M", "batch_size=1")
    for task in (STARTERS[0], STARTERS[2]):
        assert "mono was trained on" in cli("compare", task, *models, "-o", "c", code=2).err
    assert not leakage_warning("mono", polyjudge.load("multi/held_out").examples)
    rows = pd.DataFrame(cli("compare", "multi/held_out", *models, "-o", "c", "--limit", 4, "--json").rows)
    assert set(rows["language"]) >= {"en", "eu"}
    assert set(rows["rater"]) >= {"hf/mono", "hf/multi", f"hf/{tiny}", "baseline:length", "baseline:majority"}
    warned = cli("rate", STARTERS[0], "--model", "hf/mono", "--set", "mode=probability", "--limit", 1, "-o", "r").err
    assert "means nothing" in warned
    cli("rate", STARTERS[0], "--model", "hf/mono", "--set", "mode=probability", "--limit", 4, "-o", "r")
    saved = Path("r/ratings.jsonl")
    marked = saved.read_text(encoding="utf-8")
    assert "it learned from" in " ".join(cli("agreement", "r").out.split())
    saved.write_text(marked.replace(', "learned": true', ""), encoding="utf-8")  # as version 0.1.0 saved them
    assert polyjudge.load("r").verdicts["learned"].sum() == marked.count('"learned"') > 0


def test_a_stopped_run_resumes_to_the_same_weights(train, monkeypatch):
    train(STARTERS[0], "-T", "save_steps=2", output="whole", steps=5)
    real = EpochDecayTrainer.training_step

    def stopping(self, *arguments, **options):
        if self.state.global_step == 3:
            raise KeyboardInterrupt
        return real(self, *arguments, **options)

    with monkeypatch.context() as patched:
        patched.setattr(EpochDecayTrainer, "training_step", stopping)
        train(STARTERS[0], "-T", "save_steps=2", steps=5, code=130)
    write("judge/checkpoints/checkpoint-4/trainer_state.json", "{")  # as after a kill while saving
    assert "other data or settings" in train(STARTERS[1], steps=5, code=2).err
    assert "from step 2" in train(STARTERS[0], "-T", "save_steps=2", steps=5).err
    torch.testing.assert_close(*(load_file(f"{name}/model.safetensors") for name in ("whole", "judge")))
    assert "Training" not in train(STARTERS[0], "-T", "save_steps=2", steps=5).err


def test_two_processes_learn_what_one_learns_from_twice_the_batch(cli, tiny):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    common = ("train", STARTERS[0], "--base", tiny, "--max-steps", 2, "--full", "-T", "learning_rate=0.01")
    launch = ("launch", "--multi_gpu", "--num_processes", 2, "--main_process_port", port, "-m", "polyjudge")
    run("accelerate", *launch, *common, *QUICK, "-o", "two", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    cli(*common, "-T", "gradient_accumulation_steps=2", "-o", "one")
    assert read_training_record(Path("two")).losses == pytest.approx(read_training_record(Path("one")).losses, rel=1e-4)
    assert len(list(Path("two/checkpoints/checkpoint-2").glob("rng_state_*"))) == 2


def test_adapters_merge(cli, train, tiny):
    for task in STARTERS[:2]:
        train(task, "-T", "learning_rate=0.01", output=task, steps=2)
    name = "model.layers.0.mlp.up_proj.weight"
    base = load_file(tiny / "model.safetensors")[name]
    first, second = (load_file(f"{task}/model.safetensors")[name] - base for task in STARTERS[:2])
    merged = {}
    for method in ("linear", "ties", "dare"):
        cli("merge", *STARTERS[:2], "--method", method, "-o", method)
        merged[method] = load_file(f"{method}/model.safetensors")[name] - base
    torch.testing.assert_close(merged["linear"], (first + second) / 2, atol=1e-6, rtol=0)
    for method in ("ties", "dare"):
        assert 0.5 < torch.cosine_similarity(merged[method].ravel(), merged["linear"].ravel(), dim=0) < 0.999
    assert "trained on" in cli("compare", STARTERS[2], "--model", "ties", "-o", "c", code=2).err


def test_the_papers_recipe_is_valid_and_its_schedule_decays_by_epoch(cli, tiny):
    training = read_training_config(ROOT / "examples/training/mjudge_8b.yaml", base=str(tiny))
    assert Tuner(training, Path("checkpoints")).max_tokens == 8100
    write("r.csv", "id,response,Ane\n1,a,1\n2,b,5\n")
    write("recipe.yaml", "decay_per_epoch: 0.85\nholdout: 0\ntrainer: {learning_rate: 1e-3}")
    cli("train", "r.csv", "--human", "Ane", "--base", tiny, "--config", "recipe.yaml", *QUICK, "-o", "judge")
    history = json.loads(Path("judge/checkpoints/checkpoint-6/trainer_state.json").read_text())["log_history"]
    assert [step["learning_rate"] for step in history] == pytest.approx([1e-3 * 0.85 ** (n // 2) for n in range(6)])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-T", "learning_rat=1"), "Did you mean 'learning_rate'"),
        (("-T", "max_length=20"), "over 20 tokens"),
        (("--set", "mode=feedback"), "no feedback"),
        (("-T", "hub_token=secret"), "HF_TOKEN"),
        (("-T", "learning_rate="), "has no value"),
        (("--teacher", "nobody"), "no judge 'nobody'"),
    ],
)
def test_bad_settings_are_named(train, arguments, message):
    assert message in train(STARTERS[0], *arguments, code=2).err


def test_a_folder_in_use_is_left_alone(train, tiny):
    shutil.copytree(tiny, "judge")
    assert "in use" in train(STARTERS[0], code=2).err


def test_what_a_base_model_saw_counts_and_row_numbers_count_only_across_languages(cli, train):
    for name, language, text in (("en", "en", "one"), ("eu", "eu", "bat"), ("other", "en", "two")):
        write(f"{name}.csv", f"id,language,response,Ane\n1,{language},{text},2\n")
    train("en.csv", "--human", "Ane", "--holdout", 0, output="first")
    cli("train", STARTERS[2], "--base", "first", "--max-steps", 1, *QUICK, "-o", "second")
    for model in ("hf/second", "hf/first/checkpoints/checkpoint-1"):
        seen = [bool(leakage_warning(model, polyjudge.load(f"{name}.csv").examples)) for name in ("en", "eu", "other")]
        assert seen == [True, True, False]


def test_five_step_preferences_keep_their_margin(train, taught):
    write("p.csv", "id,input,response,response_b,score\n1,q,good,bad,2\n")
    keys = "columns: {id: id, response: response, response_b: response_b}\n"
    keys += "about: {license: MIT, citation: x, labels: designed}\n"
    keys += "criteria: {preference: {column: score, kind: preference, low: -2, high: 2}}\nsource: {path: p.csv}\n"
    write("p.yaml", f"task: p\nclass: !function polyjudge.for_lm_eval.Task\nlanguage: en\n{keys}")
    train("p.yaml", "--holdout", 0)
    assert {answer[:13] for _, answer in taught} == {"Verdict: A>>B", "Verdict: B>>A"}


def test_the_example_task_for_feedback_collection_reads_a_file_of_that_form(cli):
    row = {
        "orig_instruction": "Q",
        "orig_response": "R",
        "orig_criteria": "Good?",
        "orig_feedback": "Thin.",
        "orig_score": "3",
    }
    write("hub/train.jsonl", json.dumps(row))
    task = (
        (ROOT / "examples/training/feedback_collection.yaml")
        .read_text()
        .replace("prometheus-eval/Feedback-Collection", "hub")
    )
    assert polyjudge.load(write("fc.yaml", task)).labels[["value", "reply"]].values.tolist() == [[3, "Thin."]]
    assert "a recipe" in cli("check", ROOT / "examples/training/mjudge_8b.yaml").out
