"""Reads types, signatures, fields and members from the code, as text for the API reference.

Types are spelt here and not by `repr`, which differs between versions of Python and of libraries.
"""

import ast
import dataclasses
import inspect
import textwrap
import typing
from collections.abc import Callable
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union

from pydantic import BaseModel

_LINE_WIDTH = 100


class RecordField(NamedTuple):
    """One field of a record, with each part as text."""

    name: str
    type: str
    default: str
    """Empty if the field is required."""
    description: str


def type_text(annotation: Any) -> str:
    """Returns a type as one would write it, with aliases spelt out and without module names."""
    if annotation in (None, NoneType):
        return "None"
    if annotation is Ellipsis:
        return "..."
    if isinstance(annotation, list):  # the parameters of a Callable
        return f"[{', '.join(map(type_text, annotation))}]"
    origin = typing.get_origin(annotation)
    arguments = typing.get_args(annotation)
    if origin is None:
        return str(annotation.__name__)
    if origin is Annotated:
        return type_text(arguments[0])
    if origin is Literal:
        return " | ".join(map(value_text, arguments))
    if origin in (Union, UnionType):
        return " | ".join(map(type_text, arguments))
    return f"{origin.__name__}[{', '.join(map(type_text, arguments))}]"


def value_text(value: object) -> str:
    """Returns a default value as one would write it."""
    if isinstance(value, BaseModel) and not value.model_fields_set:
        return f"{type(value).__name__}()"
    if isinstance(value, str):
        return f'"{value}"'
    return repr(value)


def signature_text(name: str, function: Callable[..., Any]) -> str:
    """Returns a function's signature without `self`, on several lines if it is long."""
    function = inspect.unwrap(function)
    types = typing.get_type_hints(function)
    pieces = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name == "self":
            continue
        has_star = any(piece.startswith("*") for piece in pieces)
        if parameter.kind is parameter.KEYWORD_ONLY and not has_star:
            pieces.append("*")
        pieces.append(_parameter_text(parameter, types[parameter.name]))

    returned = type_text(types["return"])
    one_line = f"{name}({', '.join(pieces)}) -> {returned}"
    if len(one_line) <= _LINE_WIDTH:
        return one_line
    return "\n".join([f"{name}(", *(f"    {piece}," for piece in pieces), f") -> {returned}"])


def _parameter_text(parameter: inspect.Parameter, annotation: Any) -> str:
    stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
    text = f"{stars}{parameter.name}: {type_text(annotation)}"
    if parameter.default is parameter.empty:
        return text
    return f"{text} = {value_text(parameter.default)}"


def record_fields(record: type) -> list[RecordField]:
    """Returns the fields of a Pydantic model, a dataclass or a named tuple. Others have none."""
    docstrings = attribute_docstrings(record)
    types = typing.get_type_hints(record, include_extras=True)
    return [
        RecordField(
            name=name,
            type=type_text(types[name]),
            default="" if default is dataclasses.MISSING else value_text(default),
            description=docstrings.get(name) or _marker_description(types[name]),
        )
        for name, default in _defaults_by_field(record).items()
    ]


def _defaults_by_field(record: Any) -> dict[str, object]:
    """Returns each field's default, or `dataclasses.MISSING` if the field is required."""
    defaults = {}
    if issubclass(record, BaseModel):
        for name, info in record.model_fields.items():
            default = info.get_default(call_default_factory=True)
            defaults[name] = dataclasses.MISSING if info.is_required() else default
    elif dataclasses.is_dataclass(record):
        for field in dataclasses.fields(record):
            has_factory = field.default_factory is not dataclasses.MISSING
            defaults[field.name] = field.default_factory() if has_factory else field.default
    elif issubclass(record, tuple):
        for name in record._fields:
            defaults[name] = record._field_defaults.get(name, dataclasses.MISSING)
    return defaults


def _marker_description(annotation: Any) -> str:
    """Returns the description in a type like `Annotated[str, TextField(description=...)]`."""
    for marker in getattr(annotation, "__metadata__", ()):
        if hasattr(marker, "description"):
            return str(marker.description)
    return ""


def attribute_docstrings(cls: type) -> dict[str, str]:
    """Returns the string that follows each attribute of a class, which Python itself discards."""
    docstrings = {}
    for base in _polyjudge_classes(cls):
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        for statement, following in pairwise(definition.body):
            name = _assigned_name(statement)
            if name and isinstance(following, ast.Expr):
                docstrings[name] = ast.literal_eval(following.value)
    return docstrings


def _assigned_name(statement: ast.stmt) -> str | None:
    """Returns the name in `name: type` or `name = value`, and None for any other statement."""
    if isinstance(statement, ast.AnnAssign):
        return ast.unparse(statement.target)
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    return None


def public_members(cls: type) -> dict[str, Any]:
    """Returns by name the attributes without an underscore that polyjudge gives a class."""
    members = {}
    for base in _polyjudge_classes(cls):
        members |= {name: member for name, member in vars(base).items() if not name.startswith("_")}
    members.pop("model_post_init", None)  # Pydantic adds it to a class with private attributes.
    return members


def _polyjudge_classes(cls: type) -> list[type]:
    """Returns a class and those of its bases that are polyjudge's, the most general first."""
    return [base for base in reversed(cls.__mro__) if base.__module__.startswith("polyjudge.")]
