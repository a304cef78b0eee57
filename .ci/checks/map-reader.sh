#!/usr/bin/env bash
# Every map in the corpus reads as an independent parser reads it.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

cargo test --test it corpus_maps_read_as_quake_map -- --ignored
