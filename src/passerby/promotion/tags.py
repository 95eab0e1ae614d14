"""A release's git tag: `v` and its version."""

import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from passerby.errors import PasserbyError
from passerby.release import git
from passerby.release.models import FILES, Models

_SEAL, _BUNDLED = "Gated-Model-SHA256", "Bundled-Model-SHA256"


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
        return f"\n{_SEAL}: " in self._message()

    def bundled_sha256(self, task: str) -> str | None:
        """Of the bundled model that the release held, if the tag says."""
        line = re.search(rf"^{_BUNDLED}: (\w+) {FILES[task]}$", self._message(), re.MULTILINE)
        return line[1] if line else None

    def _message(self) -> str:
        return git.git("tag", "--list", "--format=%(contents)", str(self))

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
    def placed(self, commit: str, models: Models, trained: Collection[str]) -> Iterator[None]:
        """It is taken back if the block fails, unless it was there before."""
        self.require_free_for(commit)
        if self.commit:
            yield
            return
        message = f"Release {self.version}\n"
        for task, model in models.items():
            key = _SEAL if task in trained else _BUNDLED
            message += f"\n{key}: {hashlib.sha256(model).hexdigest()} {FILES[task]}"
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
