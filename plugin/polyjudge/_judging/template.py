"""Prompt layouts. They render in a sandbox, and judged text goes through them as data."""

import re
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import TEXT_FIELDS, TextField

from .fencing import fence, no_headings

VARIABLES = (
    *(field.name for field in TEXT_FIELDS),
    "other_texts",
    "examples",
    "conversation",
    "metadata",
    "response",
    "response_b",
    "images",
    "language",
    "criterion",
    "levels",
    "low",
    "high",
    "pairwise",
    "reference_score",
    "say",
    "ask",
)

_EXAMPLE_PARTS = (
    *(field.name for field in TEXT_FIELDS),
    "conversation",
    "rubric",
    "response",
    "response_a",
    "response_b",
)
EXAMPLE_TAGS = tuple(f"example_{name}" for name in _EXAMPLE_PARTS)
"""The tags around the texts of a judge's examples."""


@jinja2.pass_context
def _fence_in_prompt(variables: Any, text: object, tag: str) -> str:
    tags = [field.name for field in TEXT_FIELDS if field.name == tag or variables.get(field.name)]
    return fence(str(text), tag, [*tags, *EXAMPLE_TAGS] if variables.get("examples") else tags)


JINJA = ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
JINJA.filters |= {"fence": _fence_in_prompt, "no_headings": no_headings}

# The loop in which a built-in template shows `other_texts`, from its `for` to its `endfor`.
_OTHER_TEXTS_LOOP = re.compile(r"\{% for \w+ in other_texts %\}.*?\{% endfor %\}\n", re.DOTALL)


class Template:
    """A Jinja layout for prompts, checked for the mistakes that would give a wrong prompt in silence.

    Args:
        text: The template's source.
        origin: Its name or file, for error messages.
        built_in: Whether polyjudge ships it.
    """

    def __init__(self, text: str, origin: str, *, built_in: bool = False) -> None:
        self.text = text
        self._origin = origin
        try:
            tree = JINJA.parse(text)
            self.variables = frozenset(meta.find_undeclared_variables(tree))
            self._compiled = JINJA.from_string(text)
        except jinja2.TemplateSyntaxError as error:
            raise PolyjudgeError(f"{origin}:{error.lineno}: {error.message} Correct the Jinja syntax.") from None
        unknown = sorted(self.variables - set(VARIABLES))
        if unknown:
            raise PolyjudgeError(f"{origin}: unknown variable '{unknown[0]}'. {suggest(unknown[0], VARIABLES)}")
        if "response" not in self.variables:
            raise PolyjudgeError(f"{origin}: the judge would never see the response. Add {{{{ response }}}}.")
        self.phrases = _keys_named_in(tree, "say")
        self.metadata_keys = _keys_named_in(tree, "metadata")
        # That loop adds nothing for an item without such texts. Leaving it out of the signature lets
        # polyjudge gain a text field while every saved verdict keeps its judge.
        self.signed_text = _OTHER_TEXTS_LOOP.sub("", text) if built_in else text

    def shows(self, field: TextField) -> bool:
        """Returns whether the prompt has a place for one of an example's texts."""
        return field.name in self.variables or (not field.placed_by_templates and "other_texts" in self.variables)

    def render(self, values: dict[str, Any]) -> str:
        """Returns the prompt, given a value for each of `VARIABLES`."""
        for name in ("response_b", "conversation"):
            if values[name] and name not in self.variables:
                raise PolyjudgeError(f"{self._origin}: these items have a {name}, but the template shows none.")
        try:
            prompt = self._compiled.render(values)
        except (jinja2.TemplateError, TypeError) as error:
            if isinstance(error, jinja2.UndefinedError) and "metadata" in self.variables:
                known = ", ".join(values["metadata"]) or "nothing"
                fix = "Add the field to every item, or give a default, as in metadata.get('topic', '')."
                raise PolyjudgeError(f"{self._origin}: {error}. An item's metadata has {known}. {fix}") from None
            raise PolyjudgeError(f"{self._origin}: {error}. Correct the template.") from None
        return prompt if "examples" in self.variables else with_examples_first(values["examples"], prompt)


def with_examples_first(examples: str, prompt: str) -> str:
    """Returns a prompt after a judge's examples, if it has any. There, all prompts share a fixed set as their start."""
    return f"{examples}\n\n{prompt}" if examples else prompt


def _keys_named_in(tree: nodes.Template, variable: str) -> frozenset[str]:
    """Returns each NAME that a template uses as `variable.NAME` or `variable["NAME"]`."""
    mapping = nodes.Name(variable, "load")
    names = {lookup.attr for lookup in tree.find_all(nodes.Getattr) if lookup.node == mapping}
    for item in tree.find_all(nodes.Getitem):
        if item.node == mapping and isinstance(item.arg, nodes.Const):
            names.add(item.arg.value)
    return frozenset(names)
