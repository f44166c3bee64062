"""Statistics, as pure functions on arrays.

Importing scipy.stats takes longer than a small evaluation. So these modules use the distribution
functions of scipy.special, and the tests compare the results with scipy.stats. They say only
`import scipy`, which loads a subpackage when it is first used.
"""
