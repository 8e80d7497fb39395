"""The name under which an exercise or a question is logged, if its author gave none."""

from hashlib import sha256


def create_default_name(title: str, *content: object) -> str:
    """Return `title` with a hash of `content`, which tells apart two items of the same title on any machine."""
    return f"{title} #{sha256(repr(content).encode()).hexdigest()[:6]}"
