"""Evidence: what a cohort's scores show together, such as each filter's effect and its verdict."""
