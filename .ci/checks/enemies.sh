#!/usr/bin/env bash
# In other people's levels, an enemy can follow a player wherever they have walked.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

cargo test --lib -- --ignored enemies_find_their_way
