"""Loading users' files into `tweets` and `documents`. A load goes through these modules:

readers     open a container (CSV, JSON, Excel, Parquet or a frame) as a table of named columns
formats     define which column holds which field in the output of each collection tool
mapping     builds a table's `Layout` from the user's --map, its format and its column names
validate    turns a batch of rows into tweets and rejects; `batches` runs it over all files
file_stats  counts each file's records, and runs the checks that need the whole file
staging     holds the results in temporary files, which `load` stores in one transaction
"""
