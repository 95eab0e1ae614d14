"""How a project's commit pins passerby's code without holding it.

`dvc.yaml` depends on files under `${code}`. In a checkout that is the package. In a project it is
`.passerby/`, which has a digest in place of each, so `dvc.lock` holds on any machine.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from passerby.errors import PasserbyError
from passerby.files import sha256

PACKAGE = Path(__file__).parents[1]
TEMPLATE = Path(__file__).with_name("template")
PINS = Path(".passerby")

_PIPELINE = TEMPLATE / "dvc.yaml.in"
_LAUNCHER = "pipelines/stage.sh"


def pins(package: Path | None = None) -> dict[str, str]:
    """The files of `.passerby/` with their text, for the installed package or a copy."""
    names = set(_named_code(yaml.safe_load(_PIPELINE.read_bytes())["stages"]))
    names.add(str(_PIPELINE.relative_to(PACKAGE)))
    files = {_LAUNCHER: (PACKAGE / _LAUNCHER).read_text("utf-8")}
    for name in sorted(names):
        pin = f"{name}/sources" if (PACKAGE / name).is_dir() else name
        files[pin] = f"# SHA-256 of passerby/{name}: {_digest((package or PACKAGE) / name)}\n"
    return files


def _named_code(stages: dict[str, Any]) -> Iterator[str]:
    """The dependencies under `${code}`, with each `foreach` spelt out."""
    for stage in stages.values():
        each = stage.get("foreach", [""])
        for key in each:
            fields = each[key] if isinstance(each, dict) else {}
            values = {"key": key, "item": key} | {f"item.{name}": fields[name] for name in fields}
            for name in stage.get("do", stage)["deps"]:
                for variable, value in values.items():
                    name = name.replace(f"${{{variable}}}", value)
                if name.startswith("${code}/"):
                    yield name.removeprefix("${code}/")


def require_installed_code(code: Path) -> None:
    """`code` is the parameter of that name. DVC's hashes of it must stand for what is running."""
    if code.resolve() == PACKAGE.resolve():
        return
    if (code / "__init__.py").is_file():
        if pins(code) != pins():
            raise PasserbyError(
                f"{code}: is not the code that is running, {PACKAGE}. "
                "Activate this project's own environment."
            )
    elif any(_text(code / name) != text for name, text in pins().items()):
        raise PasserbyError(
            f"{code}: pins another passerby than the installed one. Run `passerby init .` to move "
            "to this one, or install the one in requirements-passerby.txt."
        )


def _text(path: Path) -> str | None:
    return path.read_text("utf-8", "replace") if path.is_file() else None


def _digest(path: Path) -> str:
    """Of the sources alone, since what is compiled differs from one machine to the next."""
    listing = hashlib.sha256()
    for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
        if file.is_file() and file.suffix != ".so" and file.parent.name != "__pycache__":
            listing.update(f"{sha256(file)} {file.relative_to(path)}\n".encode())
    return listing.hexdigest()
