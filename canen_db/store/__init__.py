"""The database file: opening and locking it, its format, and the SQL that ships with it."""
