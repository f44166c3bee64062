"""Describing results for people, and drawing them on a terminal, a notebook or a page."""
