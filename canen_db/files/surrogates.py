"""Half of an emoji, as a text that was cut short has it. UTF-8 cannot hold one."""

import codecs

# To be given as the `errors` of a decoding.
HALF_EMOJI = "canen_db.half_emoji"


def whole(text: str) -> str:
    """Join the halves that belong together, and put U+FFFD for any other."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _half_emoji(error: UnicodeError) -> tuple[str, int]:
    """Decode an emoji that was cut, or written as two halves, and a last character that was cut."""
    if isinstance(error, UnicodeDecodeError):
        bad = error.object[error.start : error.start + 6]
        if error.encoding == "utf-8" and b"\xed\xa0\x80" <= bad[:3] <= b"\xed\xbf\xbf":
            for length in (6, 3):
                try:
                    halves = bad[:length].decode("utf-8", "surrogatepass")
                except UnicodeError:
                    continue
                return whole(halves), error.start + len(bad[:length])
        is_half = bad.startswith(b"\xf0\x9f") or "surrogate" in error.reason
        if is_half or error.reason in ("unexpected end of data", "truncated data"):
            return "\ufffd", error.end
    raise error


codecs.register_error(HALF_EMOJI, _half_emoji)
