"""What is known of an image without Docker: its code's digest, and its bill of materials."""

import hashlib
import json
import shutil

from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from release.images import image_of

from passerby.release.bom import bill_of_materials
from passerby.release.building import PACKAGE, code_digest
from passerby.release.making import with_models

STATUS = b"""Package: libc6
Status: install ok installed
Architecture: amd64
Source: glibc
Version: 2.36-9
Description: a library
 of two lines

Package: nano
Status: deinstall ok config-files
Architecture: amd64
Version: 7.2-1
"""


def test_the_digest_changes_with_the_images_code_and_with_nothing_else(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "a", ignore=shutil.ignore_patterns("*.so", "*.pyc"))

    def matters(name):
        before = code_digest(copy)
        with (copy / name).open("ab") as file:
            file.write(b"\n")
        return code_digest(copy) != before

    for name in ("depth/detector.py", "depth/kernels/arrays.pxd", "new.py"):
        assert matters(name)
    for name in ("Dockerfile", "requirements.txt", "deploy/install-libraries"):
        assert matters(f"release/context/{name}")
    models = (f"bundled/{task}.onnx" for task in ("depth", "laser", "places"))
    for name in (*models, "training/fitting.py", "depth/kernels/voxels.so"):
        assert not matters(name)


def test_the_bill_is_valid_cyclonedx_and_lists_only_what_is_left_in_the_last_layer():
    def package(name):
        text = f"Name: {name}\nVersion: 1\nLicense-Expression: MIT OR Apache-2.0\n"
        return {f"lib/{name}/{name}-1.dist-info/METADATA": text.encode()}

    base = {"var/lib/dpkg/status": STATUS, "usr/lib/os-release": b'ID=debian\nVERSION_ID="12"\n'}
    removals = {"lib/.wh.removed": b"", "lib/hidden/.wh..wh..opq": b""}
    image = image_of(
        base | package("removed") | package("hidden"), package("Py_Yaml") | removals, {}
    )
    text = bill_of_materials(with_models(image, {"depth": b"weights", "laser": b""}, "1.0"))
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    components = {each["name"]: each for each in json.loads(text)["components"]}
    assert set(components) == {"debian", "libc6", "py-yaml", "passerby", "depth.onnx", "laser.onnx"}
    assert components["libc6"]["purl"] == (
        "pkg:deb/debian/libc6@2.36-9?arch=amd64&distro=debian-12&upstream=glibc"
    )
    assert (
        components["depth.onnx"]["hashes"][0]["content"] == hashlib.sha256(b"weights").hexdigest()
    )
