"""One thin Prefect flow for each DVC stage. They run in the project's folder, wherever the
package is installed."""

import os
from pathlib import Path

SCRATCH = Path(".prefect")
SCHEDULER = "PASSERBY_DASK_SCHEDULER"  # the variable that holds a Dask scheduler's address

# Read on import by libraries that would otherwise report their use.
os.environ.update(
    DO_NOT_TRACK="1",
    DVC_NO_ANALYTICS="1",
    GX_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)
os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
if not os.environ.get("PREFECT_API_URL"):
    # A profile in the user's home may name a server, which nobody has asked this project to use.
    os.environ["PREFECT_HOME"] = str(SCRATCH.absolute())
