#!/usr/bin/env bash
# Random play in every corpus map stays out of its brushes, and e1m1 can be finished.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

cargo test --test it playing::corpus -- --ignored
