"""A small synthetic corpus with known answers, and the whole pipeline run on it."""
