#!/usr/bin/env bash
# All the JavaScript is linted and typed; the page and the handout are driven in Chromium.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh
need chromium chromium
need npm npm

wasm=wasm32-unknown-unknown
if [[ ! -d $(rustc --print target-libdir --target $wasm) ]]; then
  if command -v micromamba >/dev/null; then
    toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/halfspace/rust-wasm
    [[ -d $toolchain/lib/rustlib/$wasm ]] ||
      micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge rust=1.96 rust-std-$wasm=1.96
    # Another compiler must not build over what this one has built.
    export PATH="$toolchain/bin:$PATH" CARGO_TARGET_DIR="$PWD/target/wasm-toolchain"
  else
    rustup target add $wasm
  fi
fi
cargo web --no-serve

npm ci --prefix engine/web --silent
PATH="$PWD/engine/web/node_modules/.bin:$PATH"
eslint --config engine/web/eslint.config.js --max-warnings 0 .
tsc --project engine/web
node --test --test-concurrency 1 engine/web/tests/*.test.js
