"""From files to `tweets`.

inputs    finds the files
readers   open a container (CSV, JSON, a workbook, Parquet) as a table of named columns
formats   say which columns are which fields in one tool's records; `columns` does so by name
mapping   chooses a table's `layout` from those two and from what the user says
validate  makes tweets and rejects of a batch of rows, and `batches` does that for all files
reading   keeps each file's counts, and judges what only the whole file can show
load      stores them, in one transaction
"""
