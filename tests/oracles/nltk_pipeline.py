"""A slow, direct implementation of the `canen` profile: NLTK, called on one tweet at a time.

It shares no code, pattern or word list with the package. It makes the same corrections to the
paper's procedure, which docs/reference/profiles.md lists.
"""

import os
import re
import shutil
import unicodedata
from pathlib import Path

import nltk
import regex
from nltk.corpus import stopwords, wordnet
from nltk.tokenize import TreebankWordTokenizer, sent_tokenize

LINK = re.compile(r"(?:https?://|www\.)\S*[\w/]|\b[\w.-]+\.[a-z]{2,3}/\S*\w", re.IGNORECASE)
EMOJI = regex.compile(r"\d\ufe0f?\u20e3|[\p{Extended_Pictographic}\p{RI}\p{EMod}\ufe0f\u200d]")
EMOTICON = re.compile(r"(?<!\w)(?:[:;=]-?[)(DPp/]+|[xX]D|<3)(?!\w)")
MENTION = re.compile(r"(?<!\w)@\w+")
HASHTAG = re.compile(r"#\w+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
INITIALISM = re.compile(r"\b((?:\w\.)+\w)\b")
# Treebank would cut @username in two.
USERNAME = "atusername"

NEGATED_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
CLITICS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am", "'s": "", "'d": ""}
SPLIT_CONTRACTIONS = {("gon", "na"), ("wan", "na"), ("got", "ta"), ("gim", "me"), ("lem", "me")}


def use_data(source: Path, private: Path) -> None:
    """NLTK refuses data that is linked, group-writable or outside NLTK_DATA, so copy it."""
    shutil.copytree(source, private, copy_function=shutil.copyfile)
    for path in [private, *private.rglob("*")]:
        path.chmod(0o700)
    os.environ["NLTK_DATA"] = str(private)
    nltk.data.path.insert(0, str(private))


class Pipeline:
    def __init__(self):
        self.treebank = TreebankWordTokenizer()
        self.lemmatiser = nltk.WordNetLemmatizer()
        self.stop_words = set(stopwords.words("english"))
        wordnet.ensure_loaded()

    def sentences(self, text):
        text = unicodedata.normalize("NFC", text)
        text = re.sub("[“”]", '"', re.sub("[‘’]", "'", text))
        text = EMOTICON.sub(" ", EMOJI.sub(" ", LINK.sub(" ", text))).lower()
        text = NUMBER.sub("", HASHTAG.sub(" ", MENTION.sub(f" {USERNAME} ", text)))
        found = (self.words(part) for line in text.splitlines() for part in sent_tokenize(line))
        return [sentence for sentence in found if sentence]

    def words(self, sentence):
        tokens = []
        for token in self.treebank.tokenize(re.sub("[…—–]", " ", sentence)):
            if tokens and (tokens[-1], token) in SPLIT_CONTRACTIONS:
                tokens[-1] += token
                continue
            if tokens and token == "n't":
                tokens[-1] = NEGATED_STEMS.get(tokens[-1], tokens[-1])
            tokens.append(CLITICS.get(token, token))
        words = (self.lemma(word) for token in tokens for word in without_punctuation(token))
        return ["@username" if w == USERNAME else w for w in words if w not in self.stop_words]

    def lemma(self, word):
        if word in self.stop_words or len(word) <= 2 or word.endswith("ss"):
            return word
        lemma = self.lemmatiser.lemmatize(word)
        if lemma != word and len(readings := wordnet._morphy(word, "n")) > 1:
            long_enough = [noun for noun in readings if len(noun) > 2] or readings
            attested = [noun for noun in long_enough if self.is_attested(noun)]
            return min(attested or long_enough, key=len)
        return lemma

    def is_attested(self, noun):
        # Cached, because each count searches a file, which would make this baseline unfairly slow.
        if noun not in ATTESTED:
            ATTESTED[noun] = any(sense.count() for sense in wordnet.lemmas(noun, "n"))
        return ATTESTED[noun]

    def length(self, text):
        text = re.sub("[“”]", '"', re.sub("[‘’]", "'", text))
        text = HASHTAG.sub(" x0 ", MENTION.sub(" x0 ", LINK.sub(" x0 ", text)))
        sentences = (part for line in text.splitlines() for part in sent_tokenize(line))
        return sum(len(self.treebank.tokenize(sentence)) for sentence in sentences)


ATTESTED = {}


def without_punctuation(token):
    """Return the words in a token. Hyphens, apostrophes and an initialism's dots stay inside."""
    if token.isalpha():
        return [token]
    words = []
    for i, part in enumerate(INITIALISM.split(token)):
        words += [part] if i % 2 else re.findall(r"[^\W_]+(?:['-][^\W_]+)*", part)
    return words
