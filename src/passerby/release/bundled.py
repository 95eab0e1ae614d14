"""A release of passerby's own model, which needs no project."""

import shutil

from passerby.errors import PasserbyError
from passerby.model import BUNDLED, Model
from passerby.release import git
from passerby.release.building import MODEL
from passerby.release.card import model_card
from passerby.release.folder import write_release
from passerby.release.making import Order, attachments, make_release

_ORIGIN = (
    "This is the model that passerby ships, trained on simulation alone. It was gated when it was "
    "bundled, and not again for this release. passerby's `docs/model-card.md` has its figures."
)


def release_bundled(order: Order) -> None:
    model = Model(BUNDLED / MODEL, "depth")
    if shutil.which("git") and git.ask("-C", BUNDLED, "diff", "--name-only", "HEAD", "--", MODEL):
        raise PasserbyError(
            f"{model.path}: is not the committed model. Restore it, or commit it if "
            "`make bundle` put it there."
        )
    weights = model.path.read_bytes()
    release = make_release(order, weights)
    card = model_card(release, weights, model.metadata, _ORIGIN)
    write_release(order.output, release, attachments(release, weights, card))
