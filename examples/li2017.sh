#!/usr/bin/env bash
# The ten embedding sets from real tweets and Wikipedia, scored on similarity, sentiment and topics.
# Usage: CANEN_TEST_DATA=/path/to/data bash examples/li2017.sh [DB]
set -euo pipefail

if [ -z "${CANEN_TEST_DATA:-}" ]; then
    echo "Skipped: CANEN_TEST_DATA does not name the data folder (see docs/development.md)."
    exit 0
fi
data=$CANEN_TEST_DATA
db=${1:-li2017.duckdb}

canen ingest "$db" "$data/tweets/congress.parquet" "$data/tweets/trolls.parquet"
canen ingest "$db" "$data/general/wikipedia.txt.gz" --general
canen noise learn "$db" "$data"/labelled/smsCorpus_*.zip
canen noise show "$db"

canen testset add "$db" men "$data/testsets/EN-MEN-TR-3k.txt" --kind similarity
canen testset add "$db" sentiment "$data"/labelled/twitter-*.tsv --kind classification
canen testset add "$db" topics "$data/labelled/sanders.csv" --kind classification \
    --map label=Topic --hide-labels

canen run "$db" li2017 --engine fast
