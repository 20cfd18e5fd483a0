"""Every way to a local model or to vLLM gives the verdicts of lm-eval's plain path, with less work."""

import asyncio
import json
import shutil
import sys
import threading
from types import ModuleType, SimpleNamespace

import pytest
import torch
from inspect_ai.model import get_model
from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM

import polyjudge
from polyjudge import Judge
from polyjudge._harness.lm_eval.ranks import share_of_rank
from polyjudge._models.weights import prefix_tree
from polyjudge._models.weights.backend import WeightsBackend
from polyjudge._models.weights.support import announce_plain_path
from polyjudge._records.judge import Generation
from polyjudge._records.reply import ModelIdentity, Prompt, Reply
from server import Raw
from support import run_inspect, task_manager, write
from tiny_models import save_tiny_judge

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_local_models", "task")]

TASK = """\
task: articles
class: !function polyjudge.for_lm_eval.Task
language: "en"
source: {path: rows.jsonl}
columns: {id: id, input: input, system: system, response: response}
criteria: {fluency: {column: score, low: 1, high: 5}, coherence: {column: score, low: 1, high: 5}}
about: {license: CC0-1.0, citation: Made up, labels: designed}
"""
VERDICTS = 12
SETTINGS = {"mode": "probability", "template": "short.jinja"}
FEEDBACK = {"template": "short.jinja", "max_tokens": 3}


class PlainHFLM(HFLM):
    """A subclass may call its model in any way, so it gets lm-eval's own requests."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_judge(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def packed(folder):
    return HFLM(folder, device="cpu", dtype="float32")


@pytest.fixture(scope="module")
def plain(packed):
    return PlainHFLM(packed.model, tokenizer=packed.tokenizer)


@pytest.fixture
def task():
    rows = [
        {"id": n, "input": f"Article {n}." + " It rained." * 40, "system": name, "response": name * n, "score": n}
        for n in (1, 2)
        for name in "abc"
    ]
    write("rows.jsonl", "\n".join(map(json.dumps, rows)))
    write("articles.yaml", TASK)
    write("short.jinja", "{{ input }} {{ response }} {{ criterion[:12] }} {{ ask[:30] }}")


@pytest.fixture
def tokens(monkeypatch):
    """The number of tokens in each forward pass of any model."""
    counts, forward = [], torch.nn.Embedding.forward
    monkeypatch.setattr(
        torch.nn.Embedding, "forward", lambda self, ids: counts.append(ids.numel()) or forward(self, ids)
    )
    return counts


def by_item(verdicts, *columns):
    return verdicts.sort_values(["example", "system", "criterion"])[list(columns or ("value", "mass"))].to_numpy()


def in_lm_eval(model, settings=SETTINGS, model_args=None, **options):
    manager = task_manager(settings=settings, include_path=".")
    results = simple_evaluate(
        model, model_args, ["articles"], task_manager=manager, apply_chat_template=True, **options
    )
    lines = "\n".join(json.dumps(sample, default=str) for sample in results["samples"]["articles"])
    return polyjudge.load(write("samples.jsonl", lines)).verdicts


@pytest.mark.parametrize("scale", ["1-5", "0-100", "yes/no", "very bad,very good"])
def test_lm_eval_gives_the_plain_paths_probabilities(packed, plain, scale, monkeypatch):
    for module in ("probability", "read"):
        monkeypatch.setattr(f"polyjudge._judging.{module}.LEAST_MASS", 0)  # the tiny model writes only digits
    options = {"settings": SETTINGS | {"scale": scale}, "limit": 1}
    expected = by_item(in_lm_eval(plain, **options))
    assert by_item(in_lm_eval(packed, **options)) == pytest.approx(expected, rel=1e-4, abs=0)


def test_every_path_computes_an_article_once(folder, packed, plain, tokens, monkeypatch):
    expected = by_item(in_lm_eval(plain))
    assert len(set(expected[:, 0])) == VERDICTS
    whole = sum(tokens)
    model = get_model(f"hf/{folder}", dtype="float32")
    paths = [
        lambda: in_lm_eval(packed),
        lambda: polyjudge.rate(polyjudge.load("articles.yaml"), Judge(model=model, **SETTINGS)).verdicts,
        lambda: (
            polyjudge.load(
                run_inspect(
                    "polyjudge/judge_meta", model=model, task_args={"file": "articles.yaml", **SETTINGS}
                ).location
            ).verdicts
        ),
    ]
    for path in paths:
        tokens.clear()
        assert by_item(path()) == pytest.approx(expected, abs=1e-4)
        assert sum(tokens) < whole / 3


def test_inspect_lets_a_whole_task_run_at_once_on_local_weights(folder):
    arguments = {"file": "articles.yaml", **SETTINGS}
    log = run_inspect("polyjudge/judge_meta", model=f"hf/{folder}", task_args=arguments, limit=1)
    assert log.plan.config.max_connections > 1000 and sum(use.input_tokens for use in log.stats.model_usage.values())


def test_feedback_is_written_in_batches_from_one_reading_of_the_article(folder, packed, plain, tokens):
    expected = by_item(in_lm_eval(plain, FEEDBACK), "reply")
    whole, passes = sum(tokens), len(tokens)
    assert all(reply.strip() for (reply,) in expected)
    judge = Judge(model=f"hf/{folder}", **FEEDBACK)
    for path in (
        lambda: in_lm_eval(packed, FEEDBACK),
        lambda: polyjudge.rate(polyjudge.load("articles.yaml"), judge).verdicts,
    ):
        tokens.clear()
        assert (by_item(path(), "reply") == expected).all()
        assert sum(tokens) < whole / 3 and len(tokens) < passes / 3
    assert packed.batch_size == 1 and "_model_generate" not in vars(packed)


def test_a_batch_shrinks_when_its_prompts_leave_no_memory_for_a_pass(packed, caplog, monkeypatch):
    def fill_the_memory(tree, input_ids, attention_mask):
        if len(input_ids) > 2:
            raise prefix_tree.NoMemoryError("No memory.")
        return prefilled(tree, input_ids, attention_mask)

    prefilled = prefix_tree.PrefixTree.prefilled
    monkeypatch.setattr(prefix_tree.PrefixTree, "prefilled", fill_the_memory)
    assert len(in_lm_eval(packed, FEEDBACK)) == VERDICTS and "2 replies at a time" in caplog.text


def test_a_bad_prompt_and_a_cancelled_call_leave_the_other_calls_alone(packed):
    def encode(prompt):
        if prompt.text == "bad":
            raise ZeroDivisionError
        return packed.tok_encode(prompt.text), choices

    async def ask():
        tree = prefix_tree.PrefixTree(packed.model)
        backend = WeightsBackend(ModelIdentity("tiny"), tree, SimpleNamespace(encode=encode), None)
        calls = [
            asyncio.create_task(backend.reply_to(Prompt(text=text, generation=Generation())))
            for text in ("a", "b", "bad", "c")
        ]
        await asyncio.to_thread(in_pass.wait)
        calls[0].cancel()
        await asyncio.sleep(0.05)
        go_on.set()
        return await asyncio.gather(*calls, return_exceptions=True)

    in_pass, go_on = threading.Event(), threading.Event()
    choices = SimpleNamespace(longest=1, next_tokens={(): [5]}, probabilities=lambda steps: {"1": steps[()][5]})
    with packed.model.register_forward_pre_hook(lambda *_: in_pass.set() or (go_on.wait() and None)):
        outcomes = asyncio.run(ask())
    assert list(map(type, outcomes)) == [asyncio.CancelledError, Reply, ZeroDivisionError, Reply]


@pytest.mark.parametrize("settings", [SETTINGS, FEEDBACK])
def test_verdicts_that_another_rank_saved_are_found(packed, plain, tokens, settings):
    expected = in_lm_eval(plain, settings, use_cache="earlier")
    shutil.copy("earlier_rank0.db", "cache_rank1.db")
    tokens.clear()
    again = in_lm_eval(packed, settings, use_cache="cache")
    assert not tokens and again[["value", "failure"]].equals(expected[["value", "failure"]])


def test_a_batch_of_replies_shrinks_when_the_memory_runs_out(packed, caplog):
    def fail(_, arguments):
        if len(arguments[0]) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    with packed.model.model.layers[1].register_forward_pre_hook(fail):
        assert in_lm_eval(packed, FEEDBACK)["reply"].str.len().min() > 0
    assert "2 replies at a time" in caplog.text


@pytest.mark.parametrize("settings", [SETTINGS, FEEDBACK])
def test_a_cache_that_lm_eval_filled_itself_is_not_computed_again(packed, plain, tokens, settings):
    expected = in_lm_eval(plain, settings, use_cache="cache")
    tokens.clear()
    again = in_lm_eval(packed, settings, use_cache="cache")
    assert not tokens and again[["value", "failure"]].equals(expected[["value", "failure"]])


@pytest.mark.parametrize("in_harness", [True, False])
def test_verdicts_are_saved_pass_by_pass_and_a_rerun_resumes(folder, packed, tokens, monkeypatch, in_harness):
    def run():
        if in_harness:
            return in_lm_eval(packed, use_cache="cache")
        judge = Judge(model=f"hf/{folder}", **SETTINGS)
        return polyjudge.rate(polyjudge.load("articles.yaml"), judge, output="study").verdicts

    def stop_in_second_article(tree, layout):
        if sum(tokens) > 330:
            raise ZeroDivisionError
        return forward(tree, layout)

    forward = prefix_tree.PrefixTree._forward
    monkeypatch.setattr(prefix_tree, "_CPU_PASS", 32)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(prefix_tree.PrefixTree, "_forward", stop_in_second_article)
        run()
    tokens.clear()
    assert run()["value"].count() == VERDICTS and 0 < sum(tokens) < 330
    tokens.clear()
    assert run()["value"].count() == VERDICTS and not tokens


def test_a_model_that_cannot_be_packed_takes_the_plain_path_and_says_so(plain, caplog):
    announce_plain_path.cache_clear()
    stretched = {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 100.0}
    folder = save_tiny_judge("stretched", rope_parameters=stretched)
    assert in_lm_eval(HFLM(folder, device="cpu"), limit=1)["value"].count() == 2
    assert (
        len(polyjudge.rate(polyjudge.load("articles.yaml"), Judge(model=f"hf/{folder}", **SETTINGS), limit=1).verdicts)
        == 2
    )
    assert caplog.text.count("computes each prompt whole, which is slower: its positions depend") == 2


def test_a_documents_items_go_to_one_rank():
    documents = [*"abcabcaad"]
    shares = [share_of_rank(documents, rank, 2) for rank in (0, 1)]
    assert [{documents[index] for index in share} for share in shares] == [{"a", "d"}, {"b", "c"}]
    assert sorted(shares[0] + shares[1]) == list(range(9))
    assert [share_of_rank([*"aaa"], rank, 2) for rank in (0, 1)] == [[0, 2], [1]]


@torch.no_grad()
def write_greedily(model, prompt, count, named):
    """What vLLM does: each token that it writes, with the log-probabilities of the named or the likeliest tokens."""
    steps = []
    for _ in range(count):
        logprobs = model(torch.tensor([prompt]), logits_to_keep=1).logits[0, -1].log_softmax(-1)
        written = logprobs.argmax().item()
        shown = [written, *(named or logprobs.topk(20).indices.tolist())]
        steps.append((written, {token: logprobs[token].item() for token in shown}))
        prompt = [*prompt, written]
    return steps


@pytest.mark.parametrize("kind", ["vllm", "other"])
@pytest.mark.parametrize("scale", ["1-5", "0-100"])
def test_a_completions_server_is_asked_to_write_and_never_for_its_prompts_probabilities(
    folder, packed, server, kind, scale
):
    def reply(prompt, body):
        (ids,) = prompt
        assert "echo" not in body and ("logprob_token_ids" in body) == (kind == "vllm")
        steps = write_greedily(packed.model, ids, body["max_tokens"], body.get("logprob_token_ids"))
        spell = "token_id:{}".format if kind == "vllm" else packed.tokenizer.decode
        logprobs = {
            "tokens": [spell(written) for written, _ in steps],
            "top_logprobs": [{spell(token): value for token, value in shown.items()} for _, shown in steps],
        }
        return Raw(200, {"choices": [{"index": 0, "finish_reason": "length", "text": "x", "logprobs": logprobs}]})

    server.reply = reply
    server.pages["/v1/models"] = {"data": [{"id": "tiny", "owned_by": kind}]}
    arguments = {"model": "tiny", "base_url": f"{server.url}/completions", "tokenizer": folder}
    options = {"settings": SETTINGS | {"scale": scale}, "limit": 1}
    served = by_item(in_lm_eval("local-completions", model_args=arguments, **options))
    assert served == pytest.approx(by_item(in_lm_eval(packed, **options)), rel=1e-4 if scale == "1-5" else 1e-2)
    assert len(server.requests) == 2 if scale == "1-5" else len(server.requests) <= 2 * 12


@pytest.mark.parametrize("names_tokens", [True, False])
def test_lm_evals_vllm_model_gets_one_request_for_each_verdict(packed, monkeypatch, names_tokens):
    """vLLM needs a GPU, so lm-eval's own class runs on a stand-in with the fields of vLLM's classes."""

    class SamplingParams(SimpleNamespace):
        logprobs = prompt_logprobs = None

    if names_tokens:
        SamplingParams.logprob_token_ids = None
    asked = []

    def generate(prompts, sampling_params, **options):
        outputs = []
        for prompt, settings in zip(prompts, sampling_params, strict=True):
            asked.append(settings)
            named = getattr(settings, "logprob_token_ids", None)
            steps = write_greedily(packed.model, prompt["prompt_token_ids"], settings.max_tokens, named)
            logprobs = [{token: SimpleNamespace(logprob=value) for token, value in shown.items()} for _, shown in steps]
            outputs.append(
                SimpleNamespace(outputs=[SimpleNamespace(token_ids=[t for t, _ in steps], logprobs=logprobs)])
            )
        return outputs

    vllm = ModuleType("vllm")
    vars(vllm).update(LLM=None, SamplingParams=SamplingParams, TokensPrompt=dict, __path__=[])
    stand_ins = {"vllm": vllm, "vllm.lora.request": SimpleNamespace(LoRARequest=None)}
    stand_ins |= {"vllm.tokenizers": SimpleNamespace(get_tokenizer=None), "vllm.lora": ModuleType("lora")}
    stand_ins |= {"vllm.renderers.hf": SimpleNamespace(resolve_chat_template=None)}
    for name, module in stand_ins.items():
        monkeypatch.setitem(sys.modules, name, module)
    write("stand-in/vllm-0.36.0.dist-info/METADATA", "Name: vllm\nVersion: 0.36.0\n")
    monkeypatch.syspath_prepend("stand-in")
    from lm_eval.api.model import LM
    from lm_eval.models.vllm_causallms import VLLM

    model = VLLM.__new__(VLLM)
    LM.__init__(model)
    vars(model).update(
        model=SimpleNamespace(generate=generate),
        tokenizer=packed.tokenizer,
        hf_chat_template=None,
        chat_template_args={},
        enable_thinking=False,
        add_bos_token=None,
        custom_prefix_token_id=None,
        data_parallel_size=1,
        batch_size="auto",
        lora_request=None,
        _max_length=4096,
    )
    assert by_item(in_lm_eval(model)) == pytest.approx(by_item(in_lm_eval(packed)), abs=1e-4)
    assert len(asked) == VERDICTS
    assert all(each.prompt_logprobs is None and (each.logprobs is None) == names_tokens for each in asked)
