"""Statistics, as pure functions on arrays.

Importing scipy.stats takes half a second. These modules therefore say only `import scipy`, which
loads a subpackage when it is first used.
"""
