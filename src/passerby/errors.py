"""The one exception that users are meant to see."""


class PasserbyError(Exception):
    """A mistake that the user can mend. The message names the file, the cause and the fix."""
