"""What a link, a mention and the like look like, in the syntax of polars' regular expressions."""

_URL_TAIL = r"[A-Za-z0-9_./:?&=%#~+@,;!*$-]*[A-Za-z0-9_/=#-]"

# A link leaves a final full stop or bracket to its sentence. The last form has no scheme, as in
# pic.twitter.com/x.
LINK = (
    rf"(?i-u:https?:){_URL_TAIL}|(?i-u:\bwww\.){_URL_TAIL}"
    rf"|(?-u:\b)(?:[A-Za-z0-9-]+\.)+(?:com|org|net|gov|edu|ly|co|be|me|ca|io|gl|tt)/{_URL_TAIL}"
)

# \B leaves e-mail addresses alone.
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

# What may follow the mark that ends a sentence.
CLOSERS = r"""["')\]}»]*"""

# Words whose full stop does not end a sentence. Those that are also ordinary words, such as "no",
# "sat" and "ill", are not here.
ABBREVIATIONS = "|".join(
    [
        "mr|mrs|ms|dr|prof|jr|sr|st|rev|ph\\.d",
        "sen|sens|rep|reps|gov|gen|lt|col|maj|adm|sgt|capt|pres",
        "jan|feb|aug|sep|sept|oct|nov|dec|tues|thurs|fri",
        "inc|corp|co|ltd|bros|dept|ave|blvd|ft|mt|vs",
    ]
)
