"""Replaced by tasks/loop.py."""
