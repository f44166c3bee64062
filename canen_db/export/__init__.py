"""Writing what is in the database to files for other programs."""
