"""The digest from which ids and stamps are made."""

import hashlib


def stamp(*parts: str) -> str:
    """Return a digest that changes when any part does."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
