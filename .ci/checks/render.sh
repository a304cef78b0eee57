#!/usr/bin/env bash
# The renderer against a ray caster, its scalar kernel and its PVS, on levels from other compilers.
set -euo pipefail
source .ci/lib.sh

cargo test --test it corpus_frames:: -- --ignored
