"""The former name of `simd`, until its callers have changed."""

from canen_db.engines.fast.simd import LANES, load, store, zeros

__all__ = ["LANES", "load", "store", "zeros"]
