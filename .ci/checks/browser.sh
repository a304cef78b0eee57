#!/usr/bin/env bash
# All the JavaScript is linted and typed. The page and the handout are driven in Chromium and in
# Firefox, then by touch, and then together with a desktop window.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh
need chromium chromium
need firefox-esr firefox-esr
need npm npm
need unzip unzip
need xauth xauth

cross_toolchain
cargo web --no-serve --bspc target/debug/bspc

npm ci --prefix engine/web --silent
PATH="$PWD/engine/web/node_modules/.bin:$PATH"
eslint --config engine/web/eslint.config.js --max-warnings 0 .
tsc --project engine/web
for browser in chromium firefox; do
  BROWSER=$browser node --test --test-concurrency 1 engine/web/tests/*.test.js
done
node --test engine/web/tests/phone.js
xvfb-run --auto-servernum node --test engine/web/tests/class.js
