#!/usr/bin/env bash
# The commands of docs/tutorial.md, on the tweets of the US Congress.
# Usage: CANEN_TEST_DATA=/path/to/data bash examples/congress.sh [DB]
set -euo pipefail

if [ -z "${CANEN_TEST_DATA:-}" ]; then
    echo "Skipped: CANEN_TEST_DATA does not name the data folder (see docs/development.md)."
    exit 0
fi
db=${1:-congress.duckdb}
sets=$CANEN_TEST_DATA/testsets

canen ingest "$db" "$CANEN_TEST_DATA/tweets/congress.parquet"

# Online, `canen testset fetch "$db"` adds the same three.
canen testset add "$db" men "$sets/EN-MEN-TR-3k.txt" --kind similarity
canen testset add "$db" wordsim353_sim "$sets/EN-WS-353-SIM.txt" --kind similarity
canen testset add "$db" wordsim353_rel "$sets/EN-WS-353-REL.txt" --kind similarity

canen train "$db" --filter all_tweets --filter 'length_q50 & cap_1000' --engine fast --epochs 5
canen sql "$db" "FROM neighbours(3, 'hurricane', k := 5)"
canen evaluate "$db"

canen train "$db" --filter 'length_q50 & cap_1000' --filter cap_100 --filter length_q75 \
    --seeds 3 --controls --engine fast --epochs 5
canen evaluate "$db"
canen discover "$db" --focus Northeast --epochs 5
canen report "$db"
