"""The models of earlier releases."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.model import BUNDLED
from passerby.promotion import store
from passerby.promotion.tags import Tag, release_tags
from passerby.release import git
from passerby.release.making import RELEASES
from passerby.release.models import FILES
from passerby.training import layout


def last_releases(task: str, model: bytes, own: Tag | None) -> list[Tag]:
    """The latest that `passerby release` tagged, and the highest version. Mostly they are one.

    So a tag that was put on by hand cannot stand in for a release, nor vouch for `model` itself.
    """
    latest = (tag for tag in release_tags(newest_first=True) if tag != own and tag.sealed)
    highest = (
        tag
        for tag in release_tags()
        if tag != own and (tag.sealed or _model_hash(tag, task) != _md5(model))
    )
    return list(dict.fromkeys(filter(None, (next(latest, None), next(highest, None)))))


def require_no_fallback(task: str, bundled: bytes, own: Tag) -> None:
    """A robot that has a model trained for its site must not get the bundled one unasked."""
    for tag in last_releases(task, bundled, own):
        if _model_hash(tag, task) not in (None, _md5(bundled)):
            raise PasserbyError(
                f"{store.LOCK}: names no {layout.of(task).model}, and {tag} has one trained here. "
                "Run `dvc repro` and commit, or robots would fall back to the bundled model."
            )


def model_of(tag: Tag, task: str, code: Path) -> bytes:
    """The one that the release held, whether trained or bundled."""
    if not any(_model_hash(tag, each) for each in FILES):
        raise PasserbyError(
            f"{tag}: its {store.LOCK} names no model to compare with. "
            "If it never was a release, delete the tag."
        )
    md5, sha256 = _model_hash(tag, task), tag.bundled_sha256(task)
    if not (md5 or sha256):
        return (BUNDLED / FILES[task]).read_bytes()
    for copy in _copies(tag, FILES[task], md5, code):
        if _md5(copy) == md5 or hashlib.sha256(copy).hexdigest() == sha256:
            return copy
    raise PasserbyError(
        f"{tag}: its {task} model is needed for the comparison, and is not in {RELEASES}/ or DVC's "
        f"cache or remote. Copy that release's folder into {RELEASES}/"
        + (", or run `dvc push --all-tags` where it was made." if md5 else ".")
    )


def _copies(tag: Tag, name: str, md5: str | None, code: Path) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in (*RELEASES.glob(f"*/{name}"), BUNDLED / name))
    yield git.file_at(f"refs/tags/{tag}", code / "bundled" / name) or b""  # in passerby's checkout
    if md5:
        yield from store.stored_copies(md5)


def _model_hash(tag: Tag, task: str) -> str | None:
    lock = git.file_at(f"refs/tags/{tag}", store.LOCK)
    return store.output_hashes(lock).get(layout.of(task).model)


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
