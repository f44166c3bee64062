"""Write canen_db/text/data from NLTK's data package.

    NLTK_DATA=/path/to/nltk_data python scripts/make_text_data.py

It needs NLTK's `stopwords` and `wordnet`. The output is the same on every run.
"""

import gzip
from pathlib import Path

from nltk.corpus import stopwords, wordnet

DATA = Path(__file__).parents[1] / "canen_db" / "text" / "data"

NOTICE = """\
stop_words.txt is the English list of the Stopwords Corpus in NLTK's data package, which extends
the Snowball list that is distributed with PostgreSQL. Snowball is under the 3-clause BSD licence
(copyright Dr Martin Porter and Richard Boulton), and PostgreSQL under the PostgreSQL Licence.

noun_lemmas.tsv.gz is derived from WordNet 3.0, whose licence follows.

"""


def inflected_forms() -> set[str]:
    """Return every single word that WordNet could read as an inflected noun."""
    forms = set(wordnet._exception_map["n"])
    for noun in wordnet.all_lemma_names("n"):
        for plural, singular in wordnet.MORPHOLOGICAL_SUBSTITUTIONS["n"]:
            if noun.endswith(singular):
                forms.add(noun.removesuffix(singular) + plural)
    return {form for form in forms if "_" not in form}


def lemma(form: str) -> str:
    """Return the shortest reading, as NLTK does, but pass over the implausible ones."""
    if len(form) <= 2 or form.endswith("ss"):  # us, boss
        return form

    def rank(reading: str) -> tuple[bool, bool, int]:
        attested = any(sense.count() for sense in wordnet.lemmas(reading, "n"))
        return len(reading) <= 2, not attested, len(reading)  # uses -> us, doses -> dos

    readings = wordnet._morphy(form, "n") or [form]
    if form in readings:  # cola is not the plural of colon
        readings = [reading for reading in readings if len(reading) <= len(form)]
    return readings[0] if len(readings) == 1 else min(readings, key=rank)


def main() -> None:
    stop_words = stopwords.words("english")
    pairs = ((form, lemma(form)) for form in sorted(inflected_forms() - set(stop_words)))
    table = "".join(f"{form}\t{base}\n" for form, base in pairs if form != base)
    (DATA / "en" / "noun_lemmas.tsv.gz").write_bytes(gzip.compress(table.encode(), mtime=0))
    (DATA / "en" / "stop_words.txt").write_text("\n".join(stop_words) + "\n", encoding="utf-8")
    (DATA / "LICENSES.txt").write_text(NOTICE + wordnet.license(), encoding="utf-8")


if __name__ == "__main__":
    main()
