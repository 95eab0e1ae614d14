"""The models of earlier releases."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.promotion import store
from passerby.promotion.tags import Tag, release_tags
from passerby.release import git
from passerby.release.building import MODEL
from passerby.release.making import RELEASES
from passerby.training import layout


def last_releases(model: bytes, own: Tag | None) -> list[Tag]:
    """The latest that `passerby release` tagged, and the highest version. Mostly they are one.

    So a tag that was put on by hand cannot stand in for a release, nor vouch for `model` itself.
    """
    latest = (tag for tag in release_tags(newest_first=True) if tag != own and tag.sealed)
    highest = (
        tag
        for tag in release_tags()
        if tag != own and (tag.sealed or _model_hash(tag) != _md5(model))
    )
    return list(dict.fromkeys(filter(None, (next(latest, None), next(highest, None)))))


def model_of(tag: Tag, code: Path) -> bytes:
    md5 = _model_hash(tag)
    if md5 is None:
        raise PasserbyError(
            f"{tag}: its {store.LOCK} names no {layout.DEPTH.model} to compare with. "
            "If it never was a release, delete the tag."
        )
    for copy in _copies(tag, md5, code):
        if _md5(copy) == md5:
            return copy
    raise PasserbyError(
        f"{tag}: its model is needed for the comparison, and is not in {RELEASES}/ or DVC's cache "
        f"or remote. Copy that release's folder into {RELEASES}/, or run `dvc push --all-tags` "
        "where it was made."
    )


def _copies(tag: Tag, md5: str, code: Path) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in RELEASES.glob(f"*/{MODEL}"))
    yield git.file_at(f"refs/tags/{tag}", code / "bundled" / MODEL) or b""  # in passerby's checkout
    yield from store.stored_copies(md5)


def _model_hash(tag: Tag) -> str | None:
    return store.output_hashes(git.file_at(f"refs/tags/{tag}", store.LOCK)).get(layout.DEPTH.model)


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
