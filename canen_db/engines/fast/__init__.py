"""The fast engine: skip-gram with negative sampling, compiled by numba.

`engine` runs the epochs on `threads`. `steps` turns sentences into steps of gradient descent, with
random numbers from `draws`. `update` applies the steps, with the vector instructions of `simd`.
Importing these modules compiles them, or loads the machine code that `compiling` has cached.
"""
