"""From files to `tweets`: a reader for each format, and one shared validate and insert."""
