"""Images small enough to make by the dozen."""

import gzip
import hashlib

from passerby.release.image import Image, pack


def image_of(*layers, architecture="amd64"):
    """Each layer is a mapping of paths to contents."""
    packed = list(map(pack, layers))
    digests = [f"sha256:{hashlib.sha256(layer).hexdigest()}" for layer in packed]
    config = {"architecture": architecture, "os": "linux", "config": {}}
    rootfs = {"type": "layers", "diff_ids": digests}
    return Image(config | {"rootfs": rootfs}, tuple(map(gzip.compress, packed)))
