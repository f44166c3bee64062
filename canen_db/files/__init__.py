"""Finding, reading and writing users' files, for every stage."""
