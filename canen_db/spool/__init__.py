"""A selection's tokens on disk, and the streamer that reads them as sentences."""
