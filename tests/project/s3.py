"""A real S3 server, SeaweedFS, on loopback."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from release.robots import eventually

KEY, SECRET, BUCKET = "dummy-key-id", "dummy-secret-key", "recordings"
_PORTS = [
    f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
]


@contextmanager
def s3_server(folder):
    """Yields a client of it, once it has the bucket."""
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in _PORTS]
        ports = {flag: probe.getsockname()[1] for flag, probe in zip(_PORTS, probes, strict=True)}
    keys = [{"accessKey": KEY, "secretKey": SECRET}]
    user = {"name": "test", "credentials": keys, "actions": ["Admin"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    command = [
        *("weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        *("-s3", "-s3.config=users.json", "-s3.port.iceberg=0", f"-dir={folder}"),
        *("-master.volumeSizeLimitMB=64", "-volume.max=30", "-volume.minFreeSpace=0"),
        *(f"-{part}.localSocket={part}.sock" for part in ("filer", "s3")),
        *(f"{flag}={port}" for flag, port in ports.items()),
    ]
    client = botocore.session.Session().create_client(
        "s3",
        region_name="us-east-1",
        endpoint_url=f"http://127.0.0.1:{ports['-s3.port']}",
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
        config=Config(proxies={}, retries={"max_attempts": 0}),
    )

    def has_bucket():
        assert server.poll() is None, (folder / "log").read_text()[-2000:]
        try:
            return client.create_bucket(Bucket=BUCKET)
        except (BotoCoreError, ClientError):
            return False

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            eventually(has_bucket)
            yield client
        finally:
            server.kill()
