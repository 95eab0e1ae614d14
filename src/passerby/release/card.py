"""What every release's model card says."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version

from passerby.model import Metadata
from passerby.release.folder import Release
from passerby.release.markdown import code, page, table
from passerby.release.models import FILES, Models

_USE = (
    "For a mobile robot indoors, it finds people in depth images and in laser scans, and tells "
    "what kind of place a scan was taken in. **It is no certified safety device.** It misses some "
    "people, so never let it be what keeps a robot from hitting one."
)


def model_card(
    release: Release, models: Models, metadata: Mapping[str, Metadata], *sections: str
) -> str:
    facts = {
        "Image": release.image.digest,
        "Architecture": release.image.architecture,
        "passerby": version("passerby"),
        "The image's code, SHA-256": release.build.code_sha256,
    }
    for task, model in models.items():
        facts |= _facts(code(FILES[task]), model, metadata[task])
    identity = table(["what", "value"], ((name, code(value)) for name, value in facts.items()))
    return page(f"# Model card: release {code(release.version)}", _USE, identity, *sections)


def _facts(name: str, model: bytes, metadata: Metadata) -> dict[str, str]:
    facts = {f"{name}, SHA-256": hashlib.sha256(model).hexdigest()}
    if metadata.task != "places":  # which takes the likeliest place, however unsure
        facts[f"{name}: default threshold"] = f"{metadata.threshold:.3f}"
    return facts | {
        f"{name}: training data, SHA-256": metadata.data_sha256,
        f"{name}: training parameters, SHA-256": metadata.parameters_sha256,
    }
