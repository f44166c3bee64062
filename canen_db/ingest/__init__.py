"""From files to `tweets`.

inputs    finds the files
readers   open a container (CSV, JSON, a workbook, Parquet) as a table of named columns
formats   say which columns are which fields in one tool's records; `columns` does so by name
validate  makes tweets and rejects of a batch of rows, and `staging` does that for all files
load      stores them, in one transaction
"""
