"""Regular expressions for links, mentions, emoji and so on, in polars' (Rust's) syntax."""

_URL_TAIL = r"[A-Za-z0-9_./:?&=%#~+@,;!*$-]*[A-Za-z0-9_/=#-]"

# A final full stop or bracket is not part of a link. The last alternative matches links without a
# scheme, such as pic.twitter.com/x.
LINK = (
    rf"(?i-u:https?:){_URL_TAIL}|(?i-u:\bwww\.){_URL_TAIL}"
    rf"|(?-u:\b)(?:[A-Za-z0-9-]+\.)+(?:com|org|net|gov|edu|ly|co|be|me|ca|io|gl|tt)/{_URL_TAIL}"
)

# \B excludes e-mail addresses.
MENTION = r"\B@\w+(?:@\w+)*"

HASHTAG = r"#\w+"

# One emoji: a flag, a keycap, or a pictograph with whatever modifies it or is joined to it.
EMOJI = (
    r"\p{Regional_Indicator}{1,2}|[#*0-9]\x{FE0F}?\x{20E3}"
    r"|\p{Extended_Pictographic}"
    r"(?:[\p{Emoji_Modifier}\x{FE0F}\x{E0020}-\x{E007F}]|\x{200D}\p{Extended_Pictographic})*"
)

EMOTICON = (
    r"[:;=][-'^]?(?:[)(\]\[/\\|*]+|[DPpOo]+\b)|\b[xX]D+\b|</?3+\b|\^_*\^|-_+-|\b(?:[oO]_[oO]|T_T)\b"
)

# Closing quotes and brackets, which may follow the punctuation that ends a sentence.
CLOSERS = r"""["')\]}»]*"""

# English abbreviations, whose full stop does not end a sentence. Abbreviations that are also
# ordinary words, such as "no", "sat" and "ill", are left out.
ABBREVIATIONS = "|".join(
    [
        "mr|mrs|ms|dr|prof|jr|sr|st|rev|ph\\.d",
        "sen|sens|rep|reps|gov|gen|lt|col|maj|adm|sgt|capt|pres",
        "jan|feb|aug|sep|sept|oct|nov|dec|tues|thurs|fri",
        "inc|corp|co|ltd|bros|dept|ave|blvd|ft|mt|vs",
    ]
)
