"""The way from `models/` to a release or into the package. Both pass the same checks."""

import sys
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import atomically
from passerby.model import BUNDLED, Model
from passerby.promotion import card, history, workspace
from passerby.promotion.comparison import Comparison, compare_models
from passerby.promotion.tags import Tag
from passerby.release import git
from passerby.release.building import MODEL
from passerby.release.card import model_card
from passerby.release.folder import write_release
from passerby.release.making import Order, attachments, make_release
from passerby.training import layout
from passerby.training.parameters import Parameters, read_parameters

_BUNDLED_NAME = "the bundled model"


def release_project(order: Order) -> None:
    tag, commit, parameters = Tag(order.version), git.git("rev-parse", "HEAD"), read_parameters()
    tag.require_free_for(commit)
    model = workspace.gated_model(Path(parameters.code))
    metadata = Model(layout.DEPTH.model, "depth").metadata
    last = history.last_releases(model, tag)
    if last:
        comparisons = _no_worse_than(_models_of(last, parameters), model, parameters)
    else:
        bundled = {_BUNDLED_NAME: (BUNDLED / MODEL).read_bytes()}
        comparisons = compare_models(model, bundled, parameters)
    sections = card.sections(tag, commit, comparisons, first=not last)

    release = make_release(order, model, last[0].version if last else None)
    files = attachments(release, model, model_card(release, model, metadata, *sections))
    files[layout.PARAMETERS.name] = layout.PARAMETERS.read_bytes()
    workspace.require_committed()  # minutes may have passed
    if git.commit_of("HEAD") != commit:
        raise PasserbyError("a commit was made meanwhile. Run the command again.")
    # The tag comes first: if the process is killed, the same command completes the release.
    with tag.placed(commit, model):
        write_release(order.output, release, files)
    print(f"Tagged {tag}. To share it: dvc push && git push origin {tag}", file=sys.stderr)


def bundle() -> Path:
    """The model that the package ships now counts as a release to beat."""
    parameters = read_parameters()
    destination = Path(parameters.code, "bundled", MODEL)
    if not git.ask("ls-files", "--", destination.parents[1] / "__init__.py"):
        raise PasserbyError(
            "this project does not hold passerby's code. Ship its model with `passerby release`."
        )
    if workspace.own_recordings():
        raise PasserbyError(
            f"{layout.OWN_RECORDINGS}: holds recordings, and the bundled model learns from "
            "simulation alone. Bundle in a checkout with none."
        )
    model = workspace.gated_model(Path(parameters.code))
    rivals = _models_of(history.last_releases(model, None), parameters)
    if destination.exists() and destination.read_bytes() not in rivals.values():
        rivals[_BUNDLED_NAME] = destination.read_bytes()
    _no_worse_than(rivals, model, parameters)
    with atomically(destination) as partial:
        partial.write_bytes(model)
    return destination


def _models_of(tags: list[Tag], parameters: Parameters) -> dict[str, bytes]:
    return {f"release {tag.version}": history.model_of(tag, Path(parameters.code)) for tag in tags}


def _no_worse_than(
    rivals: dict[str, bytes], model: bytes, parameters: Parameters
) -> list[Comparison]:
    comparisons = compare_models(model, rivals, parameters)
    for comparison in comparisons:
        comparison.require_no_worse()
        print(f"The model is no worse than {comparison.rival}.", file=sys.stderr)
    return comparisons
