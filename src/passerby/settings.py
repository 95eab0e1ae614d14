"""Typed settings, and how they are read from YAML."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from passerby.errors import PasserbyError

Schema = TypeVar("Schema", bound=BaseModel)


class Settings(BaseModel):
    """Immutable values. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would hide an edit to the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value} is given twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path, schema: type[Schema]) -> Schema:
    try:
        content = yaml.load(path.read_bytes(), _UniqueKeyLoader)
    except OSError as error:
        raise PasserbyError(f"{path}: {error.strerror}. Check the path.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise PasserbyError(f"{path}{line}: broken YAML, {error.problem}. Mend it.") from None
    except yaml.YAMLError:
        raise PasserbyError(f"{path}: not UTF-8 text. Save it as UTF-8 YAML.") from None
    if not isinstance(content, dict):
        raise PasserbyError(
            f"{path}: holds no `key: value` lines. Check that it is the right file."
        )
    return parse(content, schema, str(path))


def parse(content: object, schema: type[Schema], source: str) -> Schema:
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        raise PasserbyError(f"{source}: {_explain(error)}.") from None


def _explain(error: ValidationError) -> str:
    problems = []
    for problem in error.errors()[:3]:
        key = ".".join(map(str, problem["loc"]))
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            problems.append(f"{key} is unknown, so check its spelling or remove it")
        elif problem["type"] == "missing":
            problems.append(f"{key} is missing, so add it")
        elif isinstance(problem["input"], dict | list):
            problems.append(f"{key}: {reason}" if key else reason)
        else:
            problems.append(f"{key} is {problem['input']!r}: {reason[0].lower()}{reason[1:]}")
    return "; ".join(problems)
