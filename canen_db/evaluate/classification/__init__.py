"""Classifying labelled tweets by their pooled vectors, as in Li et al. (2017)."""
