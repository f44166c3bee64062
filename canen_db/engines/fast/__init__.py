"""The fast engine: skip-gram with negative sampling, compiled by numba.

`engine` runs the epochs, `steps` decides what to learn from, with the tables of `draws`, and
`update` learns it, with the vector arithmetic of `lanes`. Importing them compiles them.
"""
