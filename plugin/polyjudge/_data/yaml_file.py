"""Reads YAML as plain data, with the line of every field. Nothing in a file is ever run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.validation import Location, Model, validate

from .paths import beside

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000

# The C loader is much faster, but not every build of PyYAML has it.
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"


@dataclass
class YamlFile:
    """The content of a YAML file, and where each of its fields was written."""

    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    places: dict[Location, str] = field(default_factory=dict)
    """`file:line` for each location, which is the keys and list positions that lead to a field."""

    def place(self, location: Location) -> str:
        """Returns `file:line` of a field or, if it is missing, of the nearest field around it."""
        steps = tuple(str(step) for step in location)
        while steps:
            if steps in self.places:
                return self.places[steps]
            steps = steps[:-1]
        return f"{self.path}:1"

    def to(self, model: type[Model]) -> Model:
        """Returns the content as a validated record. An error names the line of its field."""
        return validate(model, self.data, self.place)


def read_yaml(path: Path) -> YamlFile:
    """Reads a YAML file. As in lm-eval, it inherits the keys of the files that `include` names."""
    return _read_with_includes(path, include_chain=())


def _read_with_includes(path: Path, include_chain: tuple[Path, ...]) -> YamlFile:
    """Reads one file and all that it includes. `include_chain` is the includes that led to it."""
    file = _read_one_file(path)
    included_names = file.data.pop("include", [])
    if not isinstance(included_names, list):
        included_names = [included_names]

    layers = []
    for name in included_names:
        included = beside(path, str(name)).resolve()
        error_start = f"{file.place(('include',))}: include: {included}"
        if included in include_chain:
            raise PolyjudgeError(f"{error_start} includes itself. Correct the path.")
        if not included.is_file():
            raise PolyjudgeError(f"{error_start} does not exist. Correct the path.")
        layers.append(_read_with_includes(included, (*include_chain, included)))

    combined = YamlFile(path)
    for layer in (*layers, file):
        # A key such as `about.size` belongs to `about`, and is replaced with it.
        combined.data = {key: value for key, value in combined.data.items() if key.partition(".")[0] not in layer.data}
        combined.data |= layer.data
        combined.places |= layer.places
    return combined


def _read_one_file(path: Path) -> YamlFile:
    root = _parse(path)
    if not isinstance(root, yaml.MappingNode):
        raise PolyjudgeError(f"{path}:1: expected lines of the form `key: value`.")
    file = YamlFile(path)
    file.data = _plain_value(root, (), file)
    return file


def _parse(path: Path) -> yaml.Node | None:
    """Returns the root of a file's tree of nodes, or None if the file is empty."""
    try:
        if path.stat().st_size > MAX_BYTES:
            message = f"{path}: over the limit of {MAX_BYTES:,} bytes. Keep data in its own file."
            raise PolyjudgeError(message)
        content = path.read_bytes()
        # The composer recurses in C, so the depth has to be known before it runs.
        _check_depth(content, path)
        root: yaml.Node | None = yaml.compose(content, _Loader)
        return root
    except OSError as error:
        raise PolyjudgeError(f"{path}: {error.strerror}. Check the path.") from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, path) from None
    except yaml.YAMLError:
        raise PolyjudgeError(f"{path}:1: not UTF-8 text. Save the file as UTF-8.") from None


def _check_depth(content: bytes, path: Path) -> None:
    depth = 0
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_DEPTH:
            raise PolyjudgeError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels.")


def _syntax_error(error: yaml.MarkedYAMLError, path: Path) -> PolyjudgeError:
    """Returns PyYAML's error as one that gives the line and the usual fixes."""
    mark = error.problem_mark or error.context_mark
    line_number = mark.line + 1 if mark else 1
    context = ""
    if error.context_mark:
        context = f" (in what starts on line {error.context_mark.line + 1})"
    return PolyjudgeError(
        f"{path}:{line_number}: malformed YAML: {error.problem}{context}. Check brackets "
        "and indentation (spaces, no tabs), and put text that holds a colon in quotes."
    )


def _place_of(node: yaml.Node, file: YamlFile) -> str:
    return f"{file.path}:{node.start_mark.line + 1}"


def _plain_value(node: yaml.Node, location: Location, file: YamlFile) -> Any:
    """Returns a node as lists, dictionaries and scalars, and notes their lines in `file`."""
    place = _place_of(node, file)
    file.places.setdefault(location, place)
    if len(location) > MAX_DEPTH or len(file.places) > MAX_VALUES:
        limits = f"{MAX_DEPTH} levels or {MAX_VALUES:,} values"
        raise PolyjudgeError(f"{place}: its aliases expand past {limits}.")

    tag = node.tag.removeprefix(_STANDARD_TAG)
    if tag == "seq" and isinstance(node, yaml.SequenceNode):
        items = []
        for position, item in enumerate(node.value):
            items.append(_plain_value(item, (*location, str(position)), file))
        return items
    if tag == "map" and isinstance(node, yaml.MappingNode):
        return _plain_mapping(node, location, file)
    if isinstance(node, yaml.ScalarNode):
        if tag == "!function":  # lm-eval imports what this names; here it stays text
            return f"!function {node.value}"
        if tag in ("str", "timestamp"):
            return node.value
        if tag in ("int", "float", "bool", "null"):
            try:
                return yaml.constructor.SafeConstructor().construct_object(node)
            except (ValueError, KeyError):
                message = f"{place}: {node.value!r:.40} is no {tag}. Put it in quotes."
                raise PolyjudgeError(message) from None
    raise PolyjudgeError(f"{place}: the tag {node.tag} is not allowed. Write a plain value.")


def _plain_mapping(node: yaml.MappingNode, location: Location, file: YamlFile) -> dict[str, Any]:
    """Returns a mapping node as a dictionary. Its own keys replace those that `<<` merges in."""
    merged_in: dict[str, Any] = {}
    written: dict[str, Any] = {}
    for key_node, value_node in node.value:
        place = _place_of(key_node, file)
        if not isinstance(key_node, yaml.ScalarNode):
            message = f"{place}: a key must be plain text. Put text with braces in quotes."
            raise PolyjudgeError(message)
        # Keys stay as written, so that `yes:` and `007:` are labels and not True and 7.
        key = key_node.value
        if key in written:
            raise PolyjudgeError(f"{place}: {key}: this key stands twice. Remove one.")
        file.places[(*location, key)] = place
        value = _plain_value(value_node, (*location, key), file)
        if key_node.tag == f"{_STANDARD_TAG}merge" and isinstance(value, dict):
            merged_in |= value
        else:
            written[key] = value
    return merged_in | written
