#!/usr/bin/env bash
# All the JavaScript is linted and typed; the page and the handout are driven in Chromium.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh
need chromium chromium
need npm npm

cross_toolchain
cargo web --no-serve

npm ci --prefix engine/web --silent
PATH="$PWD/engine/web/node_modules/.bin:$PATH"
eslint --config engine/web/eslint.config.js --max-warnings 0 .
tsc --project engine/web
node --test --test-concurrency 1 engine/web/tests/*.test.js
