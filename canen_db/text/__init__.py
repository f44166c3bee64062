"""Turning texts into sentences of words.

A profile is a named list of cleaning steps. `profiles` registers them, and `canen` and `li2017` are
the lists. `tokenise` applies a profile to a batch of texts, and `tokens` stores the result.
"""
