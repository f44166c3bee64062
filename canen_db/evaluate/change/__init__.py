"""Semantic change between groups: from word distances, through metrics, to scores.

Every array has one entry for each test word, in alphabetical order. That order breaks ties.
"""
