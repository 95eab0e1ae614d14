"""`passerby import`."""

import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from passerby.cli.inputs import stated_mount, views
from passerby.cli.messages import Messages, say
from passerby.cli.progress import name_frames, say_what_waits, writing_to
from passerby.errors import PasserbyError
from passerby.labelling import gallery, workplace
from passerby.labelling.importing import OTHER_MOUNT, Importer, Survey, labels_hold
from passerby.labelling.origin import read_origin
from passerby.labelling.proposals import Proposal, accept, propose, write_proposals
from passerby.labelling.sheet import read_accepted
from passerby.model import load_model
from passerby.people import People
from passerby.perception import Findings, Percept
from passerby.perception.problems import in_yaml
from passerby.project.versioning import track
from passerby.recordings.labels import Label
from passerby.recordings.opening import open_source
from passerby.sensors.readings import Source
from passerby.training import layout


def run(
    input: Path,
    recording: Path,
    topic: str | None,
    camera: str | None,
    mount: Sequence[float] | None,
    depth_unit: float | None,
    mirrored: bool | None,
    model: Path | None,
    nobody: bool,
    keep_duplicates: bool,
) -> None:
    source = open_source(input, camera, topic, depth_unit, mirrored)
    if source.kind == "scan":
        refusal = f"{input}: holds laser scans. Only depth images and clouds can be imported."
        raise PasserbyError("\n".join([refusal, *source.notes[:1]]))
    importer = Importer(
        input, partial(views, source), stated_mount(mount, camera), load_model("depth", model)
    )
    survey = None
    if recording.exists() and recording.samefile(input):
        if camera or mount or depth_unit or mirrored:
            raise PasserbyError(f"{recording}: its camera cannot be changed. Give a new folder.")
        if not read_origin(recording):
            _check(importer, source, camera)
    else:
        survey = _survey(importer, source, camera, recording)
    with writing_to(recording):
        recording.mkdir(parents=True, exist_ok=True)
        with workplace.alone_in(recording):
            if survey:
                _copy(importer, survey, recording, keep_duplicates, bool(mirrored))
            opened = workplace.open_for_labels(recording)
            proposals = propose(opened, importer.model)
            gallery.discard(workplace.default_folder(recording))
            if edited := write_proposals(recording, proposals):
                say(f"Edited in proposed.csv, and left so: {name_frames(edited)}.")
            if nobody:
                _mark_nobody(recording, proposals, edited)
            say_what_waits(opened)
            _version(recording)


def _survey(
    importer: Importer, source: Source, camera: str | None, recording: Path
) -> Survey | None:
    """None if the recording has all its frames already."""
    if (origin := read_origin(recording)) and origin.finished:
        origin.check_same(importer.identify(), recording)
        say(f"{recording} has this input's frames already, so only the proposals are made again.")
        return None
    if not origin and recording.exists() and (recording.is_file() or any(recording.glob("[!.]*"))):
        raise PasserbyError(f"{recording}: holds other files. Give a new folder for the recording.")
    return _check(importer, source, camera)


def _check(importer: Importer, source: Source, camera: str | None) -> Survey:
    """With the refusals and the words of `detect`."""
    messages = Messages(source, camera)

    def tell(found: Findings) -> None:
        people = People(blind=not found.fit)
        messages.about(
            Percept(found.frame, people, found.mount, found.problems, found.mount_source)
        )

    survey = importer.survey(tell)
    messages.finish(survey.problems)
    return survey


def _copy(
    importer: Importer, survey: Survey, recording: Path, keep_duplicates: bool, mirrored: bool
) -> None:
    if origin := read_origin(recording):
        origin.check_same(survey.origin, recording)
    labels: dict[int, list[Label]] = {}
    if (importer.path / "labels.csv").exists():
        if not mirrored and labels_hold(importer.path, survey.camera):
            labels = read_accepted(importer.path)
        else:
            say(
                f"{importer.path / 'labels.csv'} is for another camera or mount, so it is left out."
            )
    skipped = importer.copy(recording, survey, labels, keep_duplicates)
    for cause, count in skipped.most_common():
        say(f"Skipped {count} frame{'s' * (count > 1)}: {cause}.")
    if skipped[OTHER_MOUNT]:
        assert survey.camera.mount is not None
        say(f"A recording has one mount, and the commonest is {in_yaml(survey.camera.mount)}.")


def _mark_nobody(recording: Path, proposals: list[Proposal], edited: list[int]) -> None:
    """The warnings come first, so that no label is ever written without them."""
    if peopled := [frame for frame, people in read_accepted(recording).items() if people]:
        say(f"WARNING: labels.csv has people in {name_frames(peopled)}. Those labels stay.")
    proposals = [proposal for proposal in proposals if proposal.frame not in edited]
    if seen := [proposal.frame for proposal in proposals if proposal.people]:
        say(
            f"WARNING: the model sees a person in {name_frames(seen)}. If it is right, training "
            "will teach it to miss people.\nLook with `passerby label "
            f"{shlex.quote(str(recording))} --pictures FRAMES`, and correct any that shows one."
        )
    accept(recording, {frame: [] for frame in sorted(proposal.frame for proposal in proposals)})


def _version(recording: Path) -> None:
    if track(recording):
        say("Versioned with DVC.")
        return
    for project in (*recording.resolve().parents, Path.cwd(), *Path.cwd().parents):
        if (project / "dvc.yaml").exists() and (project / ".dvc").is_dir():
            place = project / layout.OWN_RECORDINGS / recording.resolve().name
            say(f"The pipeline will not read {recording}. To train on it, move it to {place}.")
            return
