"""An image as its configuration and layers, and the archive that `docker load` reads."""

import gzip
import hashlib
import io
import json
import tarfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

_OCI = "application/vnd.oci.image"
_GZIP_MAGIC = b"\x1f\x8b"
_WHITEOUT, _OPAQUE = ".wh.", ".wh..wh..opq"  # how a layer removes a path, or all in a folder


@dataclass(frozen=True)
class Image:
    config: dict[str, Any]
    layers: tuple[bytes, ...]  # gzipped tar files, the lowest first

    @classmethod
    def from_archive(cls, path: Path) -> "Image":
        """Every version of `docker save` writes a manifest.json, whatever else it does."""
        with tarfile.open(path, "r:") as archive, ThreadPoolExecutor() as threads:
            (entry,) = json.loads(_read(archive, "manifest.json"))
            layers = threads.map(_compressed, (_read(archive, name) for name in entry["Layers"]))
            return cls(json.loads(_read(archive, entry["Config"])), tuple(layers))

    @property
    def architecture(self) -> str:
        return str(self.config["architecture"])

    @property
    def digest(self) -> str:
        """It stands for every byte, since the configuration lists the layers' digests."""
        return _digest(_json(self.config))

    def shared_layers(self, others: Iterable[Sequence[str]]) -> int:
        """How many of its lowest layers one of `others` has. Each is a list of layers' digests."""
        own = self.config["rootfs"]["diff_ids"]
        lowest = range(1, len(own) + 1)
        return max((n for other in others for n in lowest if list(other[:n]) == own[:n]), default=0)

    def top_files(self) -> dict[str, bytes]:
        with tarfile.open(fileobj=io.BytesIO(self.layers[-1])) as layer:
            return {each.name: _read(layer, each.name) for each in layer if each.isfile()}

    def files(self, wanted: Callable[[str], object]) -> dict[str, bytes]:
        """The regular files that a container would see, of those whose paths are `wanted`."""
        seen: dict[str, bytes] = {}
        for content in self.layers:
            added = {}
            with tarfile.open(fileobj=io.BytesIO(content)) as layer:
                for member in layer:
                    path = PurePosixPath(member.name)
                    if path.name.startswith(_WHITEOUT):
                        gone = path.parent
                        if path.name != _OPAQUE:
                            gone /= path.name.removeprefix(_WHITEOUT)
                        seen = {n: c for n, c in seen.items() if not Path(n).is_relative_to(gone)}
                    elif member.isfile() and wanted(str(path)):
                        added[str(path)] = _read(layer, member)
            seen |= added
        return seen

    def with_top(self, files: Mapping[str, bytes], labels: Mapping[str, str]) -> "Image":
        """The last layer is replaced by one that holds `files`."""
        layer, config = pack(files), json.loads(_json(self.config))
        config["rootfs"]["diff_ids"][-1] = _digest(layer)
        config["config"]["Labels"] = (config["config"].get("Labels") or {}) | dict(labels)
        return Image(config, (*self.layers[:-1], _compressed(layer)))

    def archive(self, tag: str, omitted: int = 0) -> bytes:
        """Docker does not look for the lowest layers if it has them, so they can be `omitted`.

        Its classic store reads manifest.json, and its containerd store index.json.
        """
        config = _json(self.config)
        manifest = _json(
            {
                "schemaVersion": 2,
                "mediaType": f"{_OCI}.manifest.v1+json",
                "config": _descriptor("config.v1+json", config),
                "layers": [_descriptor("layer.v1.tar+gzip", layer) for layer in self.layers],
            }
        )
        names = {
            "io.containerd.image.name": f"docker.io/library/{tag}",
            "org.opencontainers.image.ref.name": tag.partition(":")[2],
        }
        named = _descriptor("manifest.v1+json", manifest) | {"annotations": names}
        entry = {"Config": _path(config), "RepoTags": [tag], "Layers": [*map(_path, self.layers)]}
        files = {
            "oci-layout": _json({"imageLayoutVersion": "1.0.0"}),
            "index.json": _json({"schemaVersion": 2, "manifests": [named]}),
            "manifest.json": _json([entry]),
        }
        blobs = manifest, config, *self.layers[omitted:]
        return pack(files | {_path(blob): blob for blob in blobs})


def pack(files: Mapping[str, bytes]) -> bytes:
    """A tar file that depends on nothing but the names and contents. Anybody may read them."""
    folders = {str(folder) for name in files for folder in Path(name).parents[:-1]}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in sorted(folders | files.keys()):
            member = tarfile.TarInfo(name)
            if name in folders:
                member.type, member.mode = tarfile.DIRTYPE, 0o755
            member.size = len(files.get(name, b""))
            archive.addfile(member, io.BytesIO(files.get(name, b"")))
    return packed.getvalue()


def _read(archive: tarfile.TarFile, name: str | tarfile.TarInfo) -> bytes:
    member = archive.extractfile(name)
    if member is None:
        raise KeyError(name)
    return member.read()


def _compressed(layer: bytes) -> bytes:
    return layer if layer.startswith(_GZIP_MAGIC) else gzip.compress(layer, 3, mtime=0)


def _json(content: object) -> bytes:
    return json.dumps(content, sort_keys=True).encode()


@lru_cache(maxsize=32)  # an archive names each layer three times
def _digest(blob: bytes) -> str:
    return f"sha256:{hashlib.sha256(blob).hexdigest()}"


def _path(blob: bytes) -> str:
    return "blobs/" + _digest(blob).replace(":", "/")


def _descriptor(kind: str, blob: bytes) -> dict[str, object]:
    return {"mediaType": f"{_OCI}.{kind}", "digest": _digest(blob), "size": len(blob)}
