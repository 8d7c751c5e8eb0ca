#!/bin/sh
# The main job, for an installed program: PROGRAM EXAMPLES INPUTS. The last is what inputs.py wrote.
set -eu
tco=$1 examples=$2 inputs=$3
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT
export TCO_PRICES=

gives() {
    pattern=$1 && shift
    "$tco" "$@" > printed 2>&1 && grep -q "$pattern" printed && return
    head printed >&2
    echo "tco $*: expected $pattern" >&2
    exit 1
}

gives 'falls from \$16\.82 to \$9\.84' scenario "$examples/tpcds.json"
for bill in "$examples/account" "$inputs/account.tar" "$inputs/parquet"; do
    gives '"total_usd": 43\.626257504629730300326' usage "$bill" -f json
done
gives '"bad_logs": 0' waste "$inputs"/codec-* -f json
gives '"written": "bill.json"' import "$examples/company/export" "$examples/company/cloud" -o bill.json -f json
gives '"savings"' advise bill.json -f json
gives 'Wrote bill.xlsx' export bill.json -o bill.xlsx --draws 100
