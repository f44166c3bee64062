"""Tweets in which it is known who uses which word in which sense."""

import random
from datetime import datetime
from itertools import chain

import polars as pl

from tests.making import REGIONS

TOPICS = [[f"{a}{b}o" for b in "bdfgklmn"] for a in ("ba", "ki", "lu", "mo", "ne", "zu")]
WORDS = list(chain(*TOPICS))
# Each belongs to the first topic. The second also has it: for all of North, for one author there,
# and for everyone in later years. The name is spelled with a capital.
REGIONAL, ONE_AUTHORS, RECENT, NAME = TOPICS[0][:4]
HOW = {"vector_size": 16, "epochs": 5, "sample": 0}


def tweets(n_authors=20, n_tweets=40, seed=0):
    rng, rows = random.Random(seed), []
    for region in REGIONS:
        for author in range(n_authors):
            is_odd_one = (region, author) == ("North", 0)
            for number in range(n_tweets * (8 if is_odd_one else 1)):
                topic, year = rng.randrange(len(TOPICS)), 2018 + number % 4
                words = rng.choices(TOPICS[topic], k=6)
                if topic == 1:
                    senses = {
                        REGIONAL: region == "North",
                        ONE_AUTHORS: is_odd_one,
                        RECENT: year > 2019,
                    }
                    words[1:1] = [
                        word for word, has in senses.items() if has and rng.random() < 0.6
                    ]
                text = " ".join(word.title() if word == NAME else word for word in words)
                when = datetime(year, 1, 1)
                rows.append(
                    (str(len(rows)), f"{region}{author}", region, when, text[0].upper() + text[1:])
                )
    return pl.DataFrame(rows, ["id", "user", "region", "created_at", "text"], orient="row")
