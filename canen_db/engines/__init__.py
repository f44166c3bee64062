"""The programs that train word vectors, and their parameters."""
