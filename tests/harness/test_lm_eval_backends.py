"""What lm-eval's stock API backends send for a judge."""

import pytest
from PIL import Image

from paths import ALL, META_TASK, echo
from providers import PROVIDERS, Provider
from server import Raw
from support import SMALL_MODEL, write

pytestmark = pytest.mark.slow

COMPLETIONS = Provider("smol", "local-completions", "/completions")


@pytest.mark.parametrize("provider", ["compatible", "anthropic"])
def test_all_images_of_an_item_are_sent_and_no_placeholder(hosted, paths, provider):
    for colour in ("red", "blue"):
        Image.new("RGB", (4, 4), colour).save(f"{colour}.png")
    write("items.jsonl", '{"id": 1, "response": "1", "score": 1, "images": ["red.png", "blue.png"]}')
    write("four.yaml", META_TASK.replace("items.csv", "items.jsonl").replace("id: id,", "id: id, images: images,"))
    hosted.reply = echo
    assert paths.lm_eval_task(PROVIDERS[provider]).values == [1]
    first, second, text = hosted.requests[0]["messages"][0]["content"]
    assert first != second and "image" in first["type"] == second["type"] and "<image>" not in text["text"]


def test_anthropic_gets_no_null_among_its_stop_sequences(hosted, paths):
    hosted.reply = echo
    assert paths.lm_eval_task(PROVIDERS["anthropic"]).values == ALL
    assert not any("stop_sequences" in body or "seed" in body for body in hosted.requests)


@pytest.fixture
def completions(hosted, paths):
    """Runs `local-completions` against a server that takes token ids, as vLLM does."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)

    def reply(prompt, body):
        (ids,) = prompt if isinstance(prompt[0], list) else [prompt]
        text = tokenizer.decode(ids)
        return Raw(200, {"choices": [{"index": 0, "finish_reason": "stop", "text": echo(text)}]})

    hosted.reply = reply
    arguments = {"model": "smol", "base_url": f"{hosted.url}/completions", "tokenizer": SMALL_MODEL}
    return lambda **settings: paths.lm_eval_task(COMPLETIONS, {"model_args": arguments}, **settings)


def test_local_completions_generates(completions):
    assert completions().values == ALL


def test_completions_without_probabilities_name_the_backend_to_use(completions):
    outcome = completions(mode="probability")
    assert outcome.code == 2 and "local-chat-completions" in outcome.stop


def test_gguf_with_a_chat_template_names_the_backend_to_use(hosted, paths):
    outcome = paths.lm_eval_task(Provider("smol", "gguf"), {"model_args": {"base_url": hosted.url}})
    assert outcome.code == 2 and "local-chat-completions" in outcome.stop and not hosted.requests
