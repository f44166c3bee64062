"""The two region names that have a meaning of their own."""

# Where a tweet with no region goes.
UNKNOWN = "unknown"
# Every region together. No tweet has this region.
POOLED = "all"
