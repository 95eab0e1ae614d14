import os
from pathlib import Path

import pytest
from hypothesis import settings
from packages import source_tree, wheel

__all__ = ["source_tree", "wheel"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("PASSERBY_REAL_DATA"):
        pytest.skip("PASSERBY_REAL_DATA does not name the real recordings")
    return Path(os.environ["PASSERBY_REAL_DATA"])
