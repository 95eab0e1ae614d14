"""What runs on a robot: a release, those before it, and the settings. It is kept as a label of the
container, so it changes exactly when the container does."""

import re

from pydantic import ValidationError

from passerby.errors import PasserbyError
from passerby.release.folder import Release
from passerby.release.robot_settings import SETTINGS_FILE, RobotSettings
from passerby.settings import Settings

CONFINEMENT = (
    "--read-only",
    "--tmpfs=/tmp:size=16m,mode=1777",
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
)
_EARLIER_KEPT = 2


class Installed(Settings):
    version: str
    image: str

    @classmethod
    def of(cls, release: Release, service: str) -> "Installed":
        """Two releases that were given one version still get two tags."""
        digest = release.image.digest.removeprefix("sha256:")[:12]
        return cls(version=release.version, image=f"{service}-release:{release.version}-{digest}")


class Service(Settings):
    current: Installed
    earlier: tuple[Installed, ...] = ()  # the latest first
    settings: RobotSettings = RobotSettings()

    @classmethod
    def from_label(cls, label: str, name: str) -> "Service":
        try:
            return cls.model_validate_json(label)
        except ValidationError:
            raise PasserbyError(
                f"its container {name} was not made by this version of `passerby deploy`. "
                "Upgrade passerby, remove that container, or give another --service."
            ) from None

    def updated(self, release: Installed) -> "Service":
        earlier = [each for each in (self.current, *self.earlier) if each != release]
        return Service(
            current=release, earlier=tuple(earlier[:_EARLIER_KEPT]), settings=self.settings
        )

    def rolled_back(self) -> "Service":
        if not self.earlier:
            raise PasserbyError(
                f"it has no release from before {self.current.version}. Deploy the one you want."
            )
        return Service(current=self.earlier[0], earlier=self.earlier[1:], settings=self.settings)

    def self_test_arguments(self, budget_ms: float) -> list[str]:
        """For `docker run`."""
        options = ["--pull=never", "--network=none", *CONFINEMENT]
        return [*options, self.current.image, "selftest", f"--budget-ms={budget_ms}"]

    def container_arguments(self, name: str) -> list[str]:
        """For `docker create`."""
        images = " ".join(each.image for each in (self.current, *self.earlier))
        return [
            "--pull=never",
            *CONFINEMENT,
            f"--network={self.settings.network}",
            *(f"--env={key}={value}" for key, value in self.settings.environment.items()),
            *["--log-driver=json-file", "--log-opt=max-size=5m", "--log-opt=max-file=2"],
            f"--label=passerby.service={self.model_dump_json()}",
            f"--label=passerby.images={images}",
            "--volume=/etc/passerby",
            # Power lost at the very moment of a switch brings both containers back. One then waits.
            f"--volume={name}-turn:/run/passerby:ro",
            *["--entrypoint=flock", self.current.image, "--no-fork", "/run/passerby"],
            *["passerby", "run", f"--settings=/etc/passerby/{SETTINGS_FILE}"],
        ]


def check_service_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 64:
        raise PasserbyError(
            f"--service is {name!r}. Give small letters, digits and dashes, as passerby-rear."
        )
