"""Related examples stay on one side of a split, and the split is the same in every release."""

from polyjudge._records.example import Example, Turn
from polyjudge._records.relatives import input_hash, source_ids
from polyjudge._runs.splits import held_out_keys


def related_examples():
    """Two languages. Every two items share an input, and in part of Basque every three a document."""
    examples = []
    for number in range(600):
        document = f"doc-{number // 3}" if number < 60 else None
        examples.append(Example(id=f"item-{number}", language="en", input=f"en {number // 2}"))
        examples.append(Example(id=f"item-{number}", language="eu", input=f"eu {number // 2}", group=document))
    return examples


def test_translations_documents_and_equal_inputs_never_straddle_the_split():
    examples = related_examples()
    held_out = held_out_keys(examples, 0.3)
    assert 0.2 < len(held_out) / len(examples) < 0.4
    for field in ("id", "input", "group"):
        tested = {getattr(example, field) for example in examples if example.key in held_out}
        trained = {getattr(example, field) for example in examples if example.key not in held_out}
        assert tested & trained <= {None}


def test_a_tasks_prefix_is_no_part_of_the_ids():
    assert source_ids(Example(id="judge_meta_eu_recon:7")) == ("7", "7")
    assert source_ids(Example(id="chapter:7", group="book")) == ("chapter:7", "book")


def test_the_hashes_of_inputs_are_those_that_saved_models_hold():
    question = Example(id="1", input="Zer  da?", reference="Hau.", incorrect="Hori.", responses={"": "Bai."})
    responses_only = Example(id="2", responses={"a": "Ez.", "b": "Bai."})
    dialogue = Example(id="3", input="Zer da?", conversation=(Turn(role="user", content="Kaixo"),))
    assert input_hash(question) == "dd84ba98856e5526"
    assert input_hash(responses_only) == "467a49f98921d5e6"
    assert input_hash(dialogue) == "9fdb9e19adf862c2"


def test_the_held_out_items_are_those_of_earlier_releases():
    examples = [Example(id=str(number), input=f"question {number}") for number in range(20)]
    assert sorted(int(item) for item, _ in held_out_keys(examples, 0.2)) == [3, 4, 6, 7, 12]
