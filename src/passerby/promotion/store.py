"""What DVC knows: its lock file, what is stale, and its cache and remote."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from passerby.errors import PasserbyError
from passerby.training import layout
from passerby.training.layout import TASKS

os.environ["DVC_NO_ANALYTICS"] = "1"
from dvc.exceptions import DvcException
from dvc.repo import Repo, lock_repo
from dvc.repo.graph import collect_pipeline

LOCK = Path("dvc.lock")


def lock_stages(content: bytes | None) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(content or b"")["stages"])
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        return {}


def output_hashes(lock: bytes | None) -> dict[Path, str]:
    outputs = (each for stage in lock_stages(lock).values() for each in stage.get("outs", ()))
    return {Path(each["path"]): each["md5"] for each in outputs if "md5" in each}


def trained_tasks(lock: bytes | None) -> list[str]:
    """Also one whose model has never passed its gates: that must not go unnoticed."""
    outputs = output_hashes(lock).keys()
    return [t for t in TASKS if outputs & {layout.of(t).model, layout.of(t).ungated_model}]


def tasks_trained_here() -> list[str]:
    return trained_tasks(LOCK.read_bytes() if LOCK.is_file() else None)


def stale(tasks: Sequence[str]) -> list[str]:
    """The stages and .dvc files on the way to these tasks' models. DVC would not look at a frozen
    stage's inputs, so it counts too."""
    with _repository() as repository, lock_repo(repository):
        makers = {Path(out.fs_path): out.stage for out in repository.index.outs}
        stages: dict[str, Any] = {}
        for model in (layout.of(task).model for task in tasks):
            if (maker := makers.get(model.absolute())) is None:
                raise PasserbyError(f"dvc.yaml: no stage makes {model}. Restore its stages.")
            way = collect_pipeline(maker, repository.index.graph)
            stages |= {stage.addressing: stage for stage in way}
        frozen = [f"{name} (frozen)" for name, each in stages.items() if each.frozen and each.cmd]
        # Stage by stage, since `repository.status` parses the project again for each target.
        return frozen or [name for name, each in stages.items() if each.status(check_updates=False)]


def stored_copies(md5: str) -> Iterator[bytes]:
    """From the cache, and then from the default remote. Neither checks the hash."""
    with _repository() as repository:
        if (cached := Path(repository.cache.local.oid_to_path(md5))).is_file():
            yield cached.read_bytes()
        if repository.config["core"].get("remote"):
            try:
                remote = repository.cloud.get_remote_odb()
                content = remote.fs.cat_file(remote.oid_to_path(md5))
            except FileNotFoundError:
                return
            except Exception as error:  # each kind of remote has its own, which may quote a secret
                raise PasserbyError(
                    f"DVC's remote does not give the last release's model ({type(error).__name__})."
                    " See `dvc status --cloud`."
                ) from None
            yield content


@contextmanager
def _repository() -> Iterator[Any]:
    try:
        with Repo() as repository:
            yield repository
    except DvcException as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise PasserbyError(f"DVC failed: {reason}. See `dvc status`.") from None
