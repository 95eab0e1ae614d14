"""A release's git tag: `v` and its version."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from passerby.errors import PasserbyError
from passerby.release import git

_SEAL = "Gated-Model-SHA256"


@dataclass(frozen=True)
class Tag:
    version: str

    def __str__(self) -> str:
        return f"v{self.version}"

    @property
    def commit(self) -> str | None:
        return git.commit_of(f"refs/tags/{self}")

    @property
    def sealed(self) -> bool:
        """Whether `passerby release` made it. One that was made by hand may have been refused."""
        return f"\n{_SEAL}: " in git.git("tag", "--list", "--format=%(contents)", str(self))

    def require_free_for(self, commit: str) -> None:
        valid = git.ask("check-ref-format", f"refs/tags/{self}") is not None
        if not (valid and self.version[0].isdigit()):
            raise PasserbyError(f"the version is {self.version!r}. Give one such as 1.2.0.")
        if self.commit not in (None, commit):
            raise PasserbyError(
                f"{self}: is another commit's tag, and a release is never changed. "
                "Give another version."
            )

    @contextmanager
    def placed(self, commit: str, model: bytes) -> Iterator[None]:
        """It is taken back if the block fails, unless it was there before."""
        self.require_free_for(commit)
        if self.commit:
            yield
            return
        message = f"Release {self.version}\n\n{_SEAL}: {hashlib.sha256(model).hexdigest()}"
        nameless = git.ask("var", "GIT_COMMITTER_IDENT") is None
        tagger = ["-c", "user.name=passerby", "-c", "user.email="] if nameless else []
        git.git(*tagger, "tag", "--annotate", f"--message={message}", str(self), commit)
        try:
            yield
        except BaseException:
            git.git("tag", "--delete", str(self))
            raise


def release_tags(newest_first: bool = False) -> list[Tag]:
    """On any branch; the highest version first, unless by date."""
    if git.git("rev-parse", "--is-shallow-repository") == "true":
        raise PasserbyError(
            "this clone is shallow, so it may lack the last release. "
            "Run `git fetch --unshallow --tags`."
        )
    order = ["--sort=-version:refname", *(["--sort=-creatordate"] if newest_first else [])]
    names = git.git("-c", "versionsort.suffix=-", "tag", "--no-column", *order, "-l", "v[0-9]*")
    return [Tag(name.removeprefix("v")) for name in names.split()]
