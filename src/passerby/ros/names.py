"""Topics as a user lists them. It imports nothing, since `--help` waits for it."""


def topic_names(text: str) -> tuple[str, ...]:
    return () if text.lower() == "none" else tuple(name.strip() for name in text.split(","))
