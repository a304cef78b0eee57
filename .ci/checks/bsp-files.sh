#!/usr/bin/env bash
# Other compilers' levels pass our checker and survive our writers, and DarkPlaces loads ours.
set -euo pipefail
source .ci/lib.sh
need darkplaces-server darkplaces-server

cargo test --test it bsp:: -- --ignored
for level in "$HALFSPACE_CORPUS"/quake/bsp/*.bsp "$HALFSPACE_CORPUS"/quake2/qengine/maps/*.bsp; do
  bspc check "$level"
done

game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
# DarkPlaces does not know QBSP.
for flags in "--target quake1" "--target quake1 --large" "--target quake2"; do
  rm -rf "$game/id1"
  # shellcheck disable=SC2086 # the flags are several words
  bspc compile "$HALFSPACE_CORPUS/quake/e1m1.map" -o "$game/id1/maps/level.bsp" --quiet $flags
  bspc check "$game/id1/maps/level.bsp"
  timeout 60 darkplaces-server -basedir "$game" -nohome -ip 127.0.0.1 +sv_public 0 \
    +net_address_ipv6 ::1 +modelprecache maps/level.bsp +modellist +quit </dev/null >"$game/log" 2>&1
  # A level that did not load is listed too, but as 0K.
  grep -E '[1-9][0-9]*K maps/level.bsp \(58 submodels\)' "$game/log" || { cat "$game/log"; exit 1; }
done
