"""The columnar tokeniser against NLTK called tweet by tweet, on real tweets."""

from itertools import chain

import numpy as np
import polars as pl
import pytest

from canen_db.ingest.length import length
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise
from tests.oracles import nltk_pipeline


@pytest.fixture(scope="module")
def pipeline(real_data, tmp_path_factory):
    nltk_pipeline.use_data(real_data / "nltk_data", tmp_path_factory.mktemp("nltk") / "data")
    return nltk_pipeline.Pipeline()


@pytest.mark.parametrize("name", ["congress", "trolls"])
def test_tokens_sentences_and_lengths_agree_with_nltk(real_data, pipeline, name):
    texts = pl.read_parquet(real_data / "tweets" / f"{name}.parquet")["text"].drop_nulls()
    texts = texts.gather(np.random.RandomState(2).choice(len(texts), 20_000, replace=False))
    texts = texts.str.replace_many({"&amp;": "&", "&lt;": "<", "&gt;": ">"})
    ours = tokenise(texts, get_profile("canen")).sentences()
    pairs = list(zip(ours, map(pipeline.sentences, texts), strict=True))
    same_tokens = np.mean([list(chain(*a)) == list(chain(*b)) for a, b in pairs])
    same_sentences = np.mean([a == b for a, b in pairs])
    gaps = pl.select(length(pl.lit(texts))).to_series() - pl.Series(map(pipeline.length, texts))
    print(
        f"{name}: tokens {same_tokens:.2%}, sentences {same_sentences:.2%}, lengths "
        f"{(gaps == 0).mean():.1%}, within one {(gaps.abs() <= 1).mean():.1%}, "
        f"bias {gaps.mean():.2f}"
    )
    assert same_tokens >= 0.99
    assert same_sentences >= 0.97
    assert (gaps.abs() <= 1).mean() >= 0.97
