"""The two region names that have a meaning of their own."""

# Where a tweet with no region goes.
UNKNOWN = "unknown"
# Every region together. No tweet has this region.
POOLED = "all"

# The rows of `tweets` that repeat a tweet of another region, which pooling leaves out.
LATER_COPIES = "from internal.region_overlaps where tweet_key != first_key"
