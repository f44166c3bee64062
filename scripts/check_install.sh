#!/usr/bin/env bash
# Install the package from a wheel and from a git URL, and run the demo with each outside the
# checkout. The git install takes the last commit. Usage: check_install.sh PYTHON_WITH_BUILD
set -euo pipefail

checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The wheel is built from the source archive, so this checks that too.
"$1" -m build --outdir "$scratch/dist" "$checkout" >"$scratch/build.log"
"$1" -m venv "$scratch/venv"
cd "$scratch"

for source in dist/*.whl "git+file://$checkout"; do
    venv/bin/pip install --quiet --constraint "$checkout/requirements.txt" "$source"
    venv/bin/canen demo >demo.log
    grep --quiet "find the changed words" demo.log
    grep --quiet "<svg" canen-demo/report.html
    echo "The demo runs from $source"
    venv/bin/pip uninstall --quiet --yes canen-db
    rm -r canen-demo
done
