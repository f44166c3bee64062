"""Scoring models: test sets, word similarity, and semantic change between regions."""
