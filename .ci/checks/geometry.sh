#!/usr/bin/env bash
# Every corpus map is sealed, or gets its verdict, and agrees with its brushes by brute force.
set -euo pipefail
source .ci/lib.sh

cargo test --test it corpus:: -- --ignored --skip listed_maps
