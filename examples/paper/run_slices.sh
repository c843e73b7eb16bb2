#!/usr/bin/env bash
# The runs of docs/experiments.md: run_slices.sh CASIE_FOLDER DUEE_FOLDER RUNS_FOLDER [FLAGS]
set -euo pipefail
here=$(dirname "$0")
study=(python "$here/experiments.py" --recipe "$here/detection-slices.yaml" --slice 1000 400 1500 --layers 4
    --learning-rates 2e-4 4e-4 8e-4 1.6e-3 --adapt-epochs 1 --attention_probs_dropout_prob 0 "${@:4}")
"${study[@]}" --train "$1/train.jsonl" --dev "$1/dev.jsonl" --test "$1/test.jsonl" --temperatures english --output "$3/casie"
"${study[@]}" --train "$2/train.json" --test "$2/dev.json" --experiments rows default --output "$3/duee"
