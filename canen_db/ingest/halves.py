"""Half of an emoji, as a text that was cut short has it. UTF-8 cannot hold one."""


def whole(text: str) -> str:
    """Join the halves that belong together, and put U+FFFD for any other."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
