"""The tests marked `bounds`, on a copy whose kernels have Cython's bounds checks and
AddressSanitizer."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

pytestmark = pytest.mark.system

_OVERRUN = """
import cython

def by_index(values: cython.uchar[::1]):
    return values[values.shape[0]]

def by_pointer(values: cython.uchar[::1]):
    first: cython.p_uchar = cython.address(values[0])
    return first[values.shape[0]]
"""


def python(folder, *arguments, **variables):
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """Runs Python with the checked copy as `passerby`."""
    folder = tmp_path_factory.mktemp("checked")
    shutil.copy(ROOT / "setup.py", folder)
    unbuilt = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(ROOT / "src/passerby", folder / "src/passerby", ignore=unbuilt)
    (folder / "src/passerby/depth/kernels/overrun.py").write_text(_OVERRUN)
    build = "setup.py", "--quiet", "build_ext", "--build-lib=src"
    status, output = python(folder, *build, PASSERBY_CHECK_BOUNDS="1")
    assert status == 0, output[-3000:]
    # The sanitizer must find C++'s exceptions when it starts, and Python itself has none.
    libraries = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    return lambda *arguments: python(
        ROOT,
        *arguments,
        PYTHONPATH=str(folder / "src"),
        LD_PRELOAD=" ".join(libraries),
        ASAN_OPTIONS="detect_leaks=0",
    )


@pytest.mark.parametrize(
    ("function", "sign"), [("by_index", "IndexError"), ("by_pointer", "heap-buffer-overflow")]
)
def test_one_step_too_far_is_caught(checked, function, sign):
    imports = f"import numpy; from passerby.depth.kernels.overrun import {function}"
    status, output = checked("-c", f"{imports}; {function}(numpy.zeros(5, 'u1'))")
    assert status != 0
    assert sign in output
    assert "Exception ignored" not in output


def test_no_kernel_leaves_its_arrays(checked):
    # A function that cannot raise only prints its IndexError, so that must fail the test too.
    strict = "-Werror::pytest.PytestUnraisableExceptionWarning"
    options = "-mbounds", strict, "-q", "--capture=sys", "-pno:cacheprovider"
    status, output = checked("-m", "pytest", *options)
    assert status == 0, output[-6000:]
