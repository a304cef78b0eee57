#!/usr/bin/env bash
# The first x86-64, which has SSE2 and no more, compiles the same level and draws the same frame.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh
need qemu-x86_64 qemu-user

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
map=$PWD/maps/lesson-rooms.map
cd "$folder"
old() { qemu-x86_64 -cpu Opteron_G1 "$(command -v "$1")" "${@:2}"; }

old bspc compile "$map" -o old.bsp --quiet
bspc compile "$map" -o new.bsp --quiet
cmp old.bsp new.bsp
old halfspace shot old.bsp -o old.png --size 320x200
halfspace shot new.bsp -o new.png --size 320x200
cmp old.png new.png
old halfspace bench old.bsp --size 64x48 | grep 'simd: baseline'
