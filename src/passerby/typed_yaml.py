"""YAML as people type it: what they surely meant, or else an error whose `note` is the fix."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import yaml

MAX_VALUES, MAX_DEPTH = 20_000, 32
_MINUS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")
_WHOLE = re.compile(r"[+-]?(0|[1-9]\d{0,30})")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_SMART_QUOTED = re.compile("[\u2018-\u201e](.*)[\u2018-\u201e]")
_FIXES = {
    "'\\t'": "Indent with spaces, not tabs",
    "escape": "Write paths with forward slashes",
    "mapping values": "Check the indentation, and that a title starts with #",
}
_USE_A_POINT = "Write decimals with a point, and a space after each comma between numbers"


def load_yaml(data: bytes) -> object:
    try:
        return yaml.load(data, _Loader)
    except yaml.MarkedYAMLError as error:
        fixes = (fix for sign, fix in _FIXES.items() if sign in str(error.problem))
        error.note = error.note or next(fixes, None)
        raise
    except (ValueError, OverflowError) as error:  # PyYAML's own, as for an impossible escape
        raise yaml.MarkedYAMLError(problem=str(error)[:100]) from None


def _mistake(place: yaml.Node | yaml.Event, problem: str, fix: str) -> yaml.MarkedYAMLError:
    mark: Any = place.start_mark
    return yaml.MarkedYAMLError(None, None, problem, mark, fix)


class _Loader(yaml.SafeLoader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        # A tab is refused only in an indent, where nothing tells its width.
        text = self.buffer.replace("\N{NO-BREAK SPACE}", " ")
        self.buffer: str = re.sub(r"\S.*", lambda rest: rest[0].replace("\t", " "), text)
        self._values = self._depth = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event, before = self.peek_event(), self._values  # type: ignore[no-untyped-call]
        if getattr(event, "tag", None):
            raise _mistake(event, "it has a tag, which starts with !", "Remove the tag")
        if self._depth == MAX_DEPTH:
            raise _mistake(event, f"it is over {MAX_DEPTH} levels deep", "Check the brackets")
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):  # one inside its own anchor has no size, and no end
            self._values += self._sizes.get(node, MAX_VALUES)
        else:
            self._values += 1
            self._sizes[node] = self._values - before
            is_mapping = isinstance(node, yaml.MappingNode)
            if isinstance(node, yaml.CollectionNode) and node.flow_style:
                _check_commas([*chain(*node.value)] if is_mapping else node.value)
            if is_mapping:
                _check_keys([key for key, _ in node.value])
        if self._values > MAX_VALUES:
            raise _mistake(event, f"it has over {MAX_VALUES:,} values", "Shorten it")
        return node


def _check_keys(keys: Sequence[yaml.Node]) -> None:
    """PyYAML keeps the last of two equal keys, which would hide an edit to the first."""
    seen = set()
    for key in keys:
        if isinstance(key, yaml.ScalarNode):
            if key.value.lower() in seen:
                raise _mistake(key, f"{key.value} is given twice", "Keep one")
            seen.add(key.value.lower())


def _check_commas(items: Sequence[yaml.Node]) -> None:
    """Between brackets, YAML takes 1,5 for two values. In [1,5] and [0,0,9,9] that is meant."""
    runs: list[list[yaml.Node]] = []  # of values with only a comma between them
    for item in items:
        if runs and runs[-1][-1].end_mark.index + 1 == item.start_mark.index:
            runs[-1].append(item)
        else:
            runs.append([item])
    for run in runs:
        if all(isinstance(item, yaml.ScalarNode) for item in run):
            text = ",".join(item.value for item in run).translate(_MINUS)
            odd_pair = len(runs) > 1 and len(run) == 2 and re.fullmatch(r"[+-]?\d+,\d+", text)
            if odd_pair or (len(run) > 1 and re.search(r"\d,0\d|-0,\d", text)):
                raise _mistake(run[0], f"{text[:40]} may have a decimal comma", _USE_A_POINT)


def _text(_: yaml.SafeLoader, node: yaml.ScalarNode) -> str:
    """The schema makes a number of text, where it wants one."""
    text = str(node.value)
    if node.style:
        return text
    if _THOUSANDS.fullmatch(number := text.translate(_MINUS)):
        fix = "Write decimals with a point, and thousands with no mark"
        raise _mistake(node, f"{text} may be decimals or thousands", fix)
    if len(number) < 40 and _NUMBER.fullmatch(number):
        return number.replace(",", ".")
    return quoted[1] if (quoted := _SMART_QUOTED.fullmatch(text)) else text


def _integer(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> int | str:
    """YAML 1.1 takes 010 for 8, and 1:30 for 90."""
    return int(node.value) if _WHOLE.fullmatch(node.value) else _text(loader, node)


def _real(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> float | str:
    return _text(loader, node) if ":" in node.value else loader.construct_yaml_float(node)


_Loader.add_constructor("tag:yaml.org,2002:str", _text)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _text)
_Loader.add_constructor("tag:yaml.org,2002:int", _integer)
_Loader.add_constructor("tag:yaml.org,2002:float", _real)
