"""A release of passerby's own models, which needs no project."""

import shutil

from passerby.errors import PasserbyError
from passerby.model import BUNDLED, load_model
from passerby.release import git
from passerby.release.card import model_card
from passerby.release.folder import write_release
from passerby.release.making import Order, attachments, make_release
from passerby.release.models import FILES, bundled_models

_ORIGIN = (
    "These are the models that passerby ships, trained on simulation alone. Each was gated when it "
    "was bundled, and not again for this release. passerby's `docs/model-card.md` has the figures."
)


def release_bundled(order: Order) -> None:
    for name in FILES.values() if shutil.which("git") else ():
        if git.ask("-C", BUNDLED, "diff", "--name-only", "HEAD", "--", name):
            raise PasserbyError(
                f"{BUNDLED / name}: is not the committed model. Restore it, or commit it if "
                "`make bundle` put it there."
            )
    metadata, models = {task: load_model(task).metadata for task in FILES}, bundled_models()
    release = make_release(order, models)
    card = model_card(release, models, metadata, _ORIGIN)
    write_release(order.output, release, attachments(release, models, card))
