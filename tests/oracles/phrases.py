"""gensim's Phrases, given word2vec's scorer."""

from gensim.models.phrases import Phrases


def word2vec_scorer(
    worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count
):
    return (bigram_count - min_count) / worda_count / wordb_count * corpus_word_count


def one_pass(sentences, threshold, delimiter="_"):
    """Return the sentences with their phrases joined, and the score of each phrase."""
    model = Phrases(sentences, 5, threshold, delimiter=delimiter, scoring=word2vec_scorer).freeze()
    return [model[sentence] for sentence in sentences], model.phrasegrams
