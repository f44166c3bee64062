"""How models and scores are shown."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from canen_db.base.console import Console, printable
from canen_db.cli import tables

if TYPE_CHECKING:
    import polars as pl

    from canen_db.corpus import Corpus
    from canen_db.models.vectors import Model
    from canen_db.present.evaluation import Evaluation

_MODEL_COLUMNS = "model_id filter region n_users n_tweets n_tokens vocab_size seconds"


def print_models(models: Sequence["Model"]) -> None:
    names = _MODEL_COLUMNS.split()
    if len({model.seed for model in models}) > 1:
        names.insert(names.index("region") + 1, "seed")
    if any(model.n_documents for model in models):
        names.insert(names.index("n_tweets") + 1, "n_documents")
    rows = [[getattr(model, name) for name in names] for model in models]
    tables.print_rows(names, rows, f"Models from the {models[0].engine} engine")


def print_evaluation(evaluation: "Evaluation") -> None:
    from canen_db.cli.classification_output import print_classification
    from canen_db.cli.discovery_output import print_scores
    from canen_db.cli.evidence_output import print_evidence

    similarity, change, console = evaluation.similarity, evaluation.change, Console()
    if len(similarity):
        unshown = ("n_tweets", "common_pearson", "items_id")
        _print_scores(similarity.drop(unshown), "Word similarity")
    if similarity["filter"].n_unique() > 1:
        console.note(
            "spearman is on the pairs that each model knows. Filters are ranked by "
            "common_spearman, on the pairs that all know. similarity_by_tier compares those "
            "that know too few."
        )
    if len(change):
        _print_scores(change.drop("pair_sum"), "Semantic change")
    if change["best_split_tuned"].count():
        console.note(
            "best_split_tuned is chosen by looking at the answers, so it flatters. best_split_cv "
            "is tried on words that it was not chosen on."
        )
    if len(evaluation.discovery_scores):
        print_scores(evaluation.discovery_scores)
    print_classification(evaluation.classification)
    print_evidence(
        evaluation.effects, evaluation.change_evidence, evaluation.summary, evaluation.focus
    )


def _print_scores(scores: "pl.DataFrame", title: str) -> None:
    if scores["n_seeds"].max() == 1:
        scores, title = scores.drop("n_seeds", "^.*_sd$"), f"{title}, from one seed"
    tables.print_rows(scores.columns, scores.rows(), title, fold=True)


def print_demo(
    corpus: "Corpus", evaluation: "Evaluation", words: "pl.DataFrame", path: Path
) -> None:
    from canen_db.cli import discovery_output
    from canen_db.demo import pipeline

    print("Everything below comes from synthetic tweets and synthetic test sets.\n")
    tables.print_frame(corpus.sql("from corpus_by_region"), "The corpus")
    print_evaluation(evaluation)
    print()
    discovery_output.print_discovery(corpus, words, top=10, hide_names=False)
    planted = pipeline.planted_words(corpus)
    n_found = words["word"].head(len(planted)).is_in(planted).sum()
    print(
        f"Of the {len(planted)} words given a new sense, {n_found} are in the top {len(planted)}.\n"
    )
    discovery_output.print_word(corpus.word(words["word"][0], examples=2))
    print("\nQueries to try:")
    for query in pipeline.QUERIES:
        print(printable(f'  canen sql {shlex.quote(str(path))} "{query}"'))
