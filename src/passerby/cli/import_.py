"""`passerby import`."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from passerby.cli.inputs import stated_mount, views
from passerby.cli.messages import Messages, say
from passerby.cli.progress import name_frames, say_what_waits, writing_to
from passerby.errors import PasserbyError
from passerby.files import is_there
from passerby.labelling import gallery, map_importing, workplace
from passerby.labelling.importing import OTHER_MOUNT, Importer, Survey, labels_hold
from passerby.labelling.origin import Origin, check_finished, check_free_for, check_new, read_origin
from passerby.labelling.proposals import Proposal, accept, propose, write_proposals
from passerby.labelling.scan_importing import copy_scans, survey_scans
from passerby.labelling.sheet import read_accepted
from passerby.model import Model, load_model
from passerby.people import People
from passerby.perception import Findings, Percept
from passerby.perception.problems import in_yaml
from passerby.places.labeller import PlaceLabeller
from passerby.project.versioning import track
from passerby.recordings.labels import Label
from passerby.recordings.opening import open_source
from passerby.recordings.painting import LEGEND, PAINTING
from passerby.recordings.scans import REGION, ScanRecording
from passerby.recordings.stated import refuse_on_scans, refuse_options
from passerby.sensors.readings import Source
from passerby.training import layout

# What is left to do once the input has been checked. None if the recording has it all.
_Copy = Callable[[], None] | None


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
    of_cameras = {"camera": camera, "mount": mount, "depth_unit": depth_unit, "mirrored": mirrored}
    if map_importing.is_map(input):
        of_frames = {"topic": topic, "nobody": nobody, "keep_duplicates": keep_duplicates}
        refuse_options(f"{input}: is a map", **of_cameras, **of_frames)
        _import_map(input, recording, PlaceLabeller(model=model))
        return
    source = open_source(input, camera, topic, depth_unit, mirrored)
    refuse_on_scans(source, mount=mount)
    in_place = recording.exists() and recording.samefile(input)
    if source.kind == "scan":
        loaded = load_model("laser", model)
        copy = _prepare_scans(source, recording, in_place, nobody)
    else:
        if in_place and any(of_cameras.values()):
            raise PasserbyError(f"{recording}: its camera cannot be changed. Give a new folder.")
        loaded = load_model("depth", model)
        importer = Importer(input, partial(views, source), stated_mount(mount, camera), loaded)
        copy = None
        if in_place and not read_origin(recording):
            _check(importer, source, camera)
        elif not (in_place or _has_frames(recording, importer.identify)):
            survey = _check(importer, source, camera)
            copy = partial(_copy, importer, survey, recording, keep_duplicates, bool(mirrored))
    with _writing(recording, copy):
        _propose(recording, loaded, nobody, keep_duplicates)


@contextmanager
def _writing(recording: Path, copy: _Copy) -> Iterator[None]:
    with writing_to(recording):
        recording.mkdir(parents=True, exist_ok=True)
        with workplace.alone_in(recording):
            if copy:
                copy()
            yield
            _version(recording)


def _propose(recording: Path, model: Model, nobody: bool, keep_duplicates: bool) -> None:
    opened = workplace.open_for_labels(recording)
    proposals = propose(opened, model, keep_duplicates or nobody)
    gallery.discard(workplace.default_folder(recording))
    if edited := write_proposals(recording, proposals):
        say(f"Edited in proposed.csv, and left so: {name_frames(edited)}.")
    if nobody:
        _mark_nobody(recording, proposals, edited)
    say_what_waits(opened)


def _has_frames(recording: Path, identify: Callable[[], Origin]) -> bool:
    """Refuses a folder that holds anything but an import of this input."""
    if (origin := read_origin(recording)) is None:
        check_new(recording)
    elif origin.finished:
        origin.check_same(identify(), recording)
        say(f"{recording} has this input already, so only the proposals are made again.")
    return bool(origin and origin.finished)


def _prepare_scans(source: Source, recording: Path, in_place: bool, nobody: bool) -> _Copy:
    messages = Messages(source, None)
    survey = survey_scans(source, messages.about)
    messages.finish(survey.problems)
    regions = survey.region, ScanRecording(recording).region
    if nobody and any(region and region.people_inside for region in regions):
        raise PasserbyError(f"{source.path}: its {REGION} has people in it. Leave out --nobody.")
    if in_place or _has_frames(recording, lambda: survey.origin):
        return None
    if survey.strays:
        say(f"Left out, for want of a scan: the labels of {name_frames(survey.strays)}.")

    def copy() -> None:
        check_free_for(survey.origin, recording)
        copy_scans(source, survey, recording)

    return copy


def _import_map(path: Path, building: Path, labeller: PlaceLabeller) -> None:
    survey = map_importing.survey_map(path)
    for note in survey.grid.notes:
        say(f"Note: {note}")

    def copy() -> None:
        check_free_for(survey.origin, building)
        map_importing.copy_map(survey, building)

    in_place = path.resolve() in (building.resolve(), building.resolve() / map_importing.MAP)
    is_copied = in_place or _has_frames(building, lambda: survey.origin)
    with _writing(building, None if is_copied else copy):
        check_finished(building)
        proposal, painting = building / map_importing.PROPOSAL, building / PAINTING
        if not map_importing.propose_places(building, labeller):
            say(f"{proposal} has been painted on, and is left so.")
        if is_there(painting):
            say(f"{painting} stays as it is. Training reads that, and not {proposal.name}.")
        else:
            say(f"Correct {proposal} in a paint program, and save it as {painting}.")
            say(f"The colours: {LEGEND}.")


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
    check_free_for(survey.origin, recording)
    labels: dict[int, list[Label]] = {}
    if is_there(importer.path / "labels.csv"):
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
