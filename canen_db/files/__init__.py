"""Finding, reading and writing users' files. Every stage of the pipeline uses this package."""
