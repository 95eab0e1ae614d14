"""What every release's model card says."""

import hashlib
from importlib.metadata import version

from passerby.model import Metadata
from passerby.release.folder import Release
from passerby.release.markdown import code, page, table

_USE = (
    "It finds people in depth images, for a mobile robot indoors. **It is no certified safety "
    "device.** It misses some people, so never let it be what keeps a robot from hitting one."
)


def model_card(release: Release, model: bytes, metadata: Metadata, *sections: str) -> str:
    facts = {
        "Model, SHA-256": hashlib.sha256(model).hexdigest(),
        "Its default threshold": f"{metadata.threshold:.3f}",
        "Its training data, SHA-256": metadata.data_sha256,
        "Its training parameters, SHA-256": metadata.parameters_sha256,
        "Image": release.image.digest,
        "Architecture": release.image.architecture,
        "passerby": version("passerby"),
        "The image's code, SHA-256": release.build.code_sha256,
    }
    identity = table(["what", "value"], ((name, code(value)) for name, value in facts.items()))
    return page(f"# Model card: release {code(release.version)}", _USE, identity, *sections)
