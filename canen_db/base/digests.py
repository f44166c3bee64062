"""The digest from which ids and stamps are made."""

import hashlib


def stamp(*parts: str) -> str:
    """Return 128 bits of the SHA-256 digest of the parts, in hexadecimal."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
