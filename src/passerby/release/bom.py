"""A CycloneDX bill of materials, read from the image's own layers."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from email.parser import HeaderParser
from importlib.metadata import version
from pathlib import Path

from cyclonedx.contrib.license.factories import LicenseFactory
from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from passerby.release.folder import Release

_DPKG, _OS_RELEASE = "var/lib/dpkg/status", "usr/lib/os-release"
_PYTHON_PACKAGE = r".*\.(dist-info/METADATA|egg-info/PKG-INFO)"
_MODEL = r"opt/passerby/lib/passerby/bundled/.*\.onnx"
_BUILT_DDS = r"opt/passerby/cyclonedds/lib/libddsc\.so\.([\d.]+)"  # where it has no wheel
_READ = re.compile("|".join((_DPKG, _OS_RELEASE, _PYTHON_PACKAGE, _MODEL, _BUILT_DDS)))


def bill_of_materials(release: Release) -> str:
    files = release.image.files(_READ.fullmatch)
    image = Component(
        name="passerby",
        version=release.version,
        type=ComponentType.CONTAINER,
        bom_ref=release.image.digest,
        hashes=[_sha256(release.image.digest.removeprefix("sha256:"))],
    )
    found = (*_system(files), *_python_packages(files), *_unpackaged(release, files))
    components = {each.bom_ref.value: each for each in found}.values()
    bom = Bom(components=components)
    bom.metadata.component = image
    bom.register_dependency(image, components)
    return JsonV1Dot6(bom).output_as_string(indent=2) + "\n"


def _system(files: Mapping[str, bytes]) -> Iterator[Component]:
    text = files.get(_OS_RELEASE, b"").decode()
    system = dict(re.findall(r'^(\w+)="?(.*?)"?$', text, re.MULTILINE))
    name, number = system.get("ID", "debian"), system.get("VERSION_ID")
    yield Component(name=name, version=number, type=ComponentType.OPERATING_SYSTEM, bom_ref="os")
    for paragraph in files.get(_DPKG, b"").decode(errors="replace").split("\n\n"):
        entry = HeaderParser().parsestr(paragraph)
        if entry.get("Status", "").endswith(" installed"):
            qualifiers = {"arch": entry["Architecture"], "distro": f"{name}-{number}"}
            if source := entry["Source"]:  # advisories name the source package
                qualifiers["upstream"] = source.replace(" (", "@").removesuffix(")")
            yield _package(PackageURL("deb", name, entry["Package"], entry["Version"], qualifiers))


def _python_packages(files: Mapping[str, bytes]) -> Iterator[Component]:
    for path, content in files.items():
        if re.fullmatch(_PYTHON_PACKAGE, path):
            entry = HeaderParser().parsestr(content.decode(errors="replace"))
            name = re.sub(r"[-_.]+", "-", entry["Name"]).lower()
            package = _package(PackageURL("pypi", None, name, entry["Version"]))
            licence = entry["License-Expression"] or entry["License"]
            if licence and "\n" not in licence:  # some give its whole text
                package.licenses.add(LicenseFactory().make_from_string(licence))
            yield package


def _unpackaged(release: Release, files: Mapping[str, bytes]) -> Iterator[Component]:
    """What no package manager knows of."""
    yield Component(
        name="passerby",
        version=version("passerby"),
        type=ComponentType.APPLICATION,
        bom_ref="passerby",
        properties=[Property(name="passerby:code_sha256", value=release.build.code_sha256)],
    )
    for variable in release.image.config["config"].get("Env") or ():
        if variable.startswith("PYTHON_VERSION="):  # the public base compiles its own
            yield _package(PackageURL("generic", None, "python", variable.partition("=")[2]))
    for path, content in files.items():
        if built := re.fullmatch(_BUILT_DDS, path):
            yield _package(PackageURL("github", "eclipse-cyclonedds", "cyclonedds", built[1]))
        elif re.fullmatch(_MODEL, path):
            yield Component(
                name=Path(path).name,
                type=ComponentType.MACHINE_LEARNING_MODEL,
                bom_ref=path,
                hashes=[_sha256(hashlib.sha256(content).hexdigest())],
            )


def _package(url: PackageURL) -> Component:
    return Component(name=url.name, version=url.version, purl=url, bom_ref=url.to_string())


def _sha256(digest: str) -> HashType:
    return HashType(alg=HashAlgorithm.SHA_256, content=digest)
