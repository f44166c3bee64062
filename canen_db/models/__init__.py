"""Stored models: their recipes, their runs and their vectors."""
