#!/usr/bin/env bash
# Every model in the corpus loads, moves and is drawn.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

cargo test --test it corpus_models -- --ignored
