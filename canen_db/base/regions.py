"""The names that have a special meaning where tweets are grouped by region."""

# The default grouping expression: the column `region`.
BY_REGION = "region"
# The region of a tweet that was loaded without one.
UNKNOWN = "unknown"
# All regions together. No tweet has this region.
POOLED = "all"


def group_noun(group_by: str) -> str:
    """Return what messages call one group of this grouping."""
    return "region" if group_by == BY_REGION else "group"
