#!/usr/bin/env bash
# id's maps must come out as bright as another compiler made them, in both targets.
set -euo pipefail
source .ci/lib.sh

cargo test --test it light::corpus -- --ignored --nocapture
