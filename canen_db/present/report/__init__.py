"""The report: one page that works offline, and its tables and figures as files for a paper."""
