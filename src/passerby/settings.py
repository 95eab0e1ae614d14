"""Typed settings, and how they are read from YAML."""

from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from passerby.errors import PasserbyError, accessing
from passerby.typed_yaml import load_yaml

MAX_YAML_BYTES = 2**20
Schema = TypeVar("Schema", bound=BaseModel)


class Settings(BaseModel):
    """Immutable values. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, given: Any) -> Any:
        """The keys, and the words that a field chooses from."""
        if not isinstance(given, dict):
            return given
        values = {}
        for key, value in given.items():
            if field := cls.model_fields.get(name := str(key).lower()):
                is_choice = isinstance(value, str) and _offers(field.annotation, value.lower())
                values[name] = value.lower() if is_choice else value
            else:
                values[key] = value
        return values


def _offers(annotation: object, word: str) -> bool:
    return annotation == word or any(_offers(part, word) for part in get_args(annotation))


def with_slashes(path: Any) -> Any:
    """Of a path that was typed on Windows."""
    return path.replace("\\", "/") if isinstance(path, str) else path


def read_yaml(path: Path, schema: type[Schema]) -> Schema:
    with accessing(path), path.open("rb") as file:
        data = file.read(MAX_YAML_BYTES + 1)
    if len(data) > MAX_YAML_BYTES:
        raise PasserbyError(
            f"{path}: over the limit of {MAX_YAML_BYTES >> 20} MiB for YAML. "
            "Check that it is the right file."
        )
    try:
        content = load_yaml(data)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        fix = error.note or "Mend it"
        raise PasserbyError(f"{path}{line}: broken YAML, {error.problem}. {fix}.") from None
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
