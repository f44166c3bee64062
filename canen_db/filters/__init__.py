"""Filters: checking users' SQL, composing filters, and keeping their views."""
