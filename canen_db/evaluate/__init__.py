"""Scoring models on test sets: word similarity, semantic change and classification."""
