"""The way from `models/` to a release or into the package. Both pass the same checks."""

import sys
from collections.abc import Sequence
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import atomically
from passerby.model import load_model
from passerby.promotion import card, history, workspace
from passerby.promotion.comparison import Comparison, compare_models
from passerby.promotion.tags import Tag
from passerby.release import git
from passerby.release.card import model_card
from passerby.release.folder import write_release
from passerby.release.making import Order, attachments, make_release
from passerby.release.models import FILES, bundled_models
from passerby.training import layout
from passerby.training.layout import TASKS
from passerby.training.parameters import Parameters, read_parameters

_BUNDLED_NAME = "the bundled model"


def release_project(order: Order) -> None:
    tag, commit, parameters = Tag(order.version), git.git("rev-parse", "HEAD"), read_parameters()
    tag.require_free_for(commit)
    trained, bundled = workspace.gated_models(Path(parameters.code)), bundled_models()
    models = bundled | trained
    metadata = {
        task: load_model(task, layout.of(task).model if task in trained else None).metadata
        for task in TASKS
    }
    for task in (task for task in TASKS if task not in trained):
        history.require_no_fallback(task, bundled[task], tag)
        print(f"No {task} model is trained here, so the bundled one is taken.", file=sys.stderr)
    sections, earlier = card.origin(tag, commit, trained), []
    for task, model in trained.items():
        if last := history.last_releases(task, model, tag):
            rivals = _models_of(last, task, parameters)
            comparisons = _no_worse_than(rivals, task, model, parameters)
        else:
            comparisons = compare_models(task, model, {_BUNDLED_NAME: bundled[task]}, parameters)
        sections += card.sections(task, comparisons, first=not last)
        earlier += last

    release = make_release(order, models, earlier[0].version if earlier else None)
    files = attachments(release, models, model_card(release, models, metadata, *sections))
    files[layout.PARAMETERS.name] = layout.PARAMETERS.read_bytes()
    workspace.require_committed()  # minutes may have passed
    if git.commit_of("HEAD") != commit:
        raise PasserbyError("a commit was made meanwhile. Run the command again.")
    # The tag comes first: if the process is killed, the same command completes the release.
    with tag.placed(commit, models, trained):
        write_release(order.output, release, files)
    print(f"Tagged {tag}. To share it: dvc push && git push origin {tag}", file=sys.stderr)


def bundle(tasks: Sequence[str]) -> list[Path]:
    """The model that the package ships now counts as a release to beat."""
    if unknown := [task for task in tasks if task not in TASKS]:
        raise PasserbyError(f"{unknown[0]!r} is no task. Give any of {', '.join(TASKS)}.")
    parameters = read_parameters()
    package = Path(parameters.code)
    if not git.ask("ls-files", "--", package / "__init__.py"):
        raise PasserbyError(
            "this project does not hold passerby's code. Ship its model with `passerby release`."
        )
    if workspace.own_recordings():
        raise PasserbyError(
            f"{layout.OWN_RECORDINGS}: holds recordings, and the bundled model learns from "
            "simulation alone. Bundle in a checkout with none."
        )
    copies = {}
    for task, model in workspace.gated_models(package, tasks).items():
        destination = package / "bundled" / FILES[task]
        rivals = _models_of(history.last_releases(task, model, None), task, parameters)
        if destination.exists() and destination.read_bytes() not in rivals.values():
            rivals[_BUNDLED_NAME] = destination.read_bytes()
        _no_worse_than(rivals, task, model, parameters)
        copies[destination] = model
    for destination, model in copies.items():
        with atomically(destination) as partial:
            partial.write_bytes(model)
    return list(copies)


def _models_of(tags: list[Tag], task: str, parameters: Parameters) -> dict[str, bytes]:
    code = Path(parameters.code)
    return {f"release {tag.version}": history.model_of(tag, task, code) for tag in tags}


def _no_worse_than(
    rivals: dict[str, bytes], task: str, model: bytes, parameters: Parameters
) -> list[Comparison]:
    comparisons = compare_models(task, model, rivals, parameters)
    for comparison in comparisons:
        comparison.require_no_worse()
        print(f"The {task} model is no worse than {comparison.rival}.", file=sys.stderr)
    return comparisons
