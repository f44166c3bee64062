"""gensim fed by the streamer, against gensim fed the same sentences from a list in memory.

    python -m benchmarks.streamer

One epoch on the Northeast's Congress tweets, with the default parameters and one thread. The two
take turns to go first. Ratios are taken within a round, and the median round is reported.
"""

import gc
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from gensim.models import Word2Vec

from benchmarks.measure import congress, cost
from canen_db.spool.streamer import Streamer

ROUNDS = 7


def words_a_second(streamer: Streamer, sentences: Iterable[list[str]]) -> float:
    model = Word2Vec(sg=1, workers=1, seed=0)
    model.build_vocab_from_freq(dict(zip(streamer.words, streamer.counts.tolist(), strict=True)))
    spent = cost(lambda: model.train(sentences, total_words=streamer.n_tokens, epochs=1))
    return streamer.n_tokens / spent.wall


def main(folder: Path) -> None:
    streamer = congress(folder).stream("all_tweets", region="Northeast")
    feeds = {"list": list(streamer), "streamer": streamer}
    # Or the collector would walk the list whenever the streamer allocates.
    gc.freeze()
    speeds: dict[str, list[float]] = {name: [] for name in feeds}
    for number in range(ROUNDS):
        for name in sorted(feeds, reverse=bool(number % 2)):
            speeds[name].append(words_a_second(streamer, feeds[name]))

    ratios = [fed / held for fed, held in zip(speeds["streamer"], speeds["list"], strict=True)]
    alone = streamer.n_tokens / cost(lambda: sum(map(len, streamer))).wall
    print(f"{streamer.n_tokens:,} tokens; medians of {ROUNDS} rounds")
    for name, measured in speeds.items():
        print(f"gensim from the {name:9}{median(measured):12,.0f} words a second")
    print(f"{'the streamer alone':25}{alone:12,.0f} words a second")
    print(f"streamer / list: {median(ratios):.1%} ({min(ratios):.1%} to {max(ratios):.1%})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
