"""Turning texts into sentences of words.

A profile is a named list of cleaning steps. `profiles` registers them, and each has a module with
its list. `tokenise` applies a profile to a batch of texts, and `tokens` stores the result.
"""
