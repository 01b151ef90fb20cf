#!/bin/bash
# Trains the bundled parser: bash benchmarks/amr/train.sh DATA OUT, from a checkout. Its card says what DATA holds.
set -euo pipefail
data=$(realpath "$1") out=$(realpath "$2") work=${TMPDIR:-/tmp}/textloop-amr
mkdir -p "$work"
python -m benchmarks.amr.invent > "$work/invented.amr"
# The forum graphs keep a few of UMR's entity types, which AMR does not have.
sed -E 's#/ political-organization#/ political-party#; s#/ armed-organization#/ military#
        s#/ religious-organization#/ religious-group#; s#/ academic-organization#/ university#
        s#/ (international|sports)-organization#/ organization#; s#/ country-partition#/ country-region#' \
    "$data/umr_english/web.train.txt" > "$work/forums.amr"

corpus=("$data"/gold/{little-prince,qald9,guidelines,amr-dictionary}.train.txt "$work/forums.amr" "$work/invented.amr")
corpus+=(--silver "$data/gold/bio.train.txt.gz")
for name in bamboo-para bamboo-sts squad-wikipedia sts2016 ukp-arguments generated-arguments; do
    corpus+=(--silver "$data/silver/$name.txt.gz")
done
corpus+=(--dev "$data/gold/little-prince.dev.txt" --lexicon "$data/lexicon")

OMP_NUM_THREADS=1 TEXTLOOP_THREADS=1 \
    textloop train parse "${corpus[@]}" --base intfloat/e5-small-v2 --epochs 40 --minutes 85 --seed 0 --out "$work/frozen"
textloop train parse "${corpus[@]}" --weights-from "$work/frozen" --tune-encoder --minutes 36 --seed 0 --out "$work/tuned"

export OMP_NUM_THREADS=1 TEXTLOOP_THREADS=1
further=(textloop train parse "${corpus[@]}" --weights-from "$work/tuned" --tune-encoder)
"${further[@]}" --minutes 105 --seed 0 --out "$work/cache-transition"
"${further[@]}" --minutes 46 --seed 1 --out "$work/second"
python -m benchmarks.amr.average "$work/cache-transition" "$work/second" "$out"
