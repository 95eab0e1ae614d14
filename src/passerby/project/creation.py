"""Making a project, or bringing one up to the installed passerby."""

import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import atomically, write_json, write_text
from passerby.project import requirements
from passerby.project.code import PINS, TEMPLATE, pins
from passerby.project.credentials import HOOK
from passerby.training import layout

_OFFERED = "offered.json"  # in PINS: the digest of each file as passerby last offered it


def initialise(project: Path) -> list[str]:
    """Loses nothing of the user's. Returns what they should know."""
    if (project / "src/passerby/pipelines").is_dir():
        raise PasserbyError(f"{project}: is passerby's own checkout. Give another folder.")
    if project.exists() and not project.is_dir():
        raise PasserbyError(f"{project}: is a file. Give a folder.")
    _start_git(project)
    for name, text in _ignored().items():
        _add_lines(project / name, text)
    for name, text in _written_once().items():
        if not (project / name).exists():
            write_text(project / name, text)

    offers, before = _offers(), _offered_before(project)
    notes = [_offer(project / name, text, before.get(name)) for name, text in offers.items()]
    with atomically(project / PINS) as folder:
        for name, text in pins().items():
            write_text(folder / name, text)
        write_json(folder / _OFFERED, {name: _digest(text) for name, text in offers.items()})
    return [note for note in (*notes, _install_hook(project)) if note]


def _template(name: str) -> str:
    return (TEMPLATE / name).read_text("utf-8")


def _ignored() -> dict[str, str]:
    return {
        ".gitignore": _template("gitignore.in"),
        ".dvcignore": _template("dvcignore.in"),
        ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
        f"{layout.OWN_RECORDINGS}/.gitignore": _template("recordings-gitignore.in"),
    }


def _written_once() -> dict[str, str]:
    return {
        ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
        "README.md": _template("README.md.in"),
    }


def _offers() -> dict[str, str]:
    parameters = re.sub(r"(?m)^code: .*", f"code: {PINS}", _template("params.yaml.in"))
    return {
        "dvc.yaml": _template("dvc.yaml.in"),
        str(layout.PARAMETERS): parameters,
        "requirements.txt": requirements.libraries(),
        "requirements-passerby.txt": requirements.passerby_itself(),
        ".github/workflows/passerby.yml": _template("workflow.yml"),
    }


def _offered_before(project: Path) -> dict[str, str]:
    try:
        return dict(json.loads((project / PINS / _OFFERED).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def _offer(path: Path, text: str, before: str | None) -> str | None:
    """Replaces a file only if it is as passerby left it, and the parameters never."""
    present = _digest(path.read_text("utf-8", "replace")) if path.exists() else None
    if present is None or (present == before and path.name != layout.PARAMETERS.name):
        write_text(path, text)
    elif _digest(text) not in (present, before):
        write_text(beside := path.with_name(f"{path.name}.new"), text)
        return f"{path}: yours is kept. Merge what is new from {beside.name}, then delete that."
    return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _add_lines(path: Path, text: str) -> None:
    if not path.exists():
        write_text(path, text)
        return
    present = path.read_bytes()
    lines = [line for line in text.encode().splitlines() if line and not line.startswith(b"#")]
    if missing := [line for line in lines if line not in present.splitlines()]:
        with atomically(path) as partial:  # first, so that the user's own rules overrule them
            partial.write_bytes(b"\n".join([*missing, present]))


def _start_git(project: Path) -> None:
    if not shutil.which("git"):
        raise PasserbyError("a project needs git. Install it.")
    project.mkdir(parents=True, exist_ok=True)
    if not (project / ".git").exists() and subprocess.call(["git", "init", "-q"], cwd=project):
        raise PasserbyError(f"{project}: `git init` failed, as it says above.")


def _install_hook(project: Path) -> str | None:
    hook = project / ".git/hooks/pre-commit"
    if (project / ".git").is_dir() and not hook.exists():
        write_text(hook, HOOK)
        hook.chmod(0o755)
    if hook.is_file() and hook.read_bytes() == HOOK.encode():
        return None
    return f"{hook}: not passerby's, so git will not refuse a credential in .dvc/config."
