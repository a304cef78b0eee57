#!/usr/bin/env bash
# The Python that makes the plan network is linted and typed.
set -euo pipefail

tools=$PWD/target/python
python3 -m pip install --quiet --upgrade --target "$tools" ruff mypy numpy
cd bspc/plan/training
export PYTHONPATH=$tools PYTHONDONTWRITEBYTECODE=1
"$tools/bin/ruff" format --no-cache --check
"$tools/bin/ruff" check --no-cache
python3 -m mypy --cache-dir "$tools/cache" .
