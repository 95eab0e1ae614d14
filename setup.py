"""Compiles the kernels. The rest of the package's description is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECK_BOUNDS = os.environ.get("PASSERBY_CHECK_BOUNDS") == "1"

# No -march, so that a wheel runs on any CPU; no -ffast-math, since the kernels rely on NaN.
FLAGS = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]
if CHECK_BOUNDS:  # the sanitizer sees raw pointers, which Cython's own checks do not
    FLAGS += ["-O0", "-fsanitize=address"]

kernels = [
    Extension(".".join(path.with_suffix("").parts[1:]), [str(path)], extra_compile_args=FLAGS)
    for path in sorted(Path("src").glob("passerby/*/kernels/[!_]*.py"))
]
# Cython's code for arrays is most of a kernel's, and would be compiled again for each.
shared = Extension("passerby._arrays", ["src/passerby/_arrays.c"], extra_compile_args=FLAGS)
setup(
    ext_modules=cythonize(
        [*kernels, shared],
        shared_utility_qualified_name=shared.name,
        build_dir="build/checked" if CHECK_BOUNDS else "build/kernels",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "infer_types": True,
            "boundscheck": CHECK_BOUNDS,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
