"""Studies: their TOML files, their record in the database, and running them."""
