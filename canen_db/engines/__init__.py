"""Engines: the implementations of word2vec, their parameters, and the check for divergence."""
