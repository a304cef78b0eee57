#!/usr/bin/env bash
# The editor saves every map in the corpus as it found it, and changes only what is edited.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

cargo test --lib --bins -- --ignored corpus_maps_are_identical corpus_maps_change_only
