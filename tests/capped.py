"""Runs a check in a process of its own, which dies if it takes too much memory or CPU time."""

import os
import resource
import subprocess
import sys
from pathlib import Path


def run_capped(check, *arguments, memory_mib=200, cpu_s=60):
    """`check` is a module's function, and takes text. The caps start after its imports."""
    file = Path(check.__code__.co_filename)
    code = f"import sys, capped; sys.path.append({str(file.parent)!r}); import {file.stem}; "
    code += f"capped.cap({memory_mib}, {cpu_s}); {file.stem}.{check.__name__}(*sys.argv[1:])"
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, f"status {done.returncode}: {done.stdout[-300:]}{done.stderr}"


def cap(memory_mib, cpu_s):
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    used_s = round(sum(os.times()[:2]))
    resource.setrlimit(resource.RLIMIT_AS, (held + (memory_mib << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (used_s + cpu_s,) * 2)
