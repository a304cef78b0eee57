#!/usr/bin/env bash
# Every plan in the corpus gives a sound, lit level with no flags, and soon; the clean ones match
# their pixels and can be walked; a photograph is refused.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh
need import imagemagick

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for plan in "$HALFSPACE_CORPUS"/plans/*/*.{png,jpg,svg,dxf} maps/villa.png; do
  echo "$plan"
  timeout 60 bspc plan "$plan" -o "$out/plan.bsp" --preview "$out/preview.png" --quiet 2>"$out/log" ||
    { cat "$out/log"; exit 1; }
  bspc check "$out/plan.bsp" >/dev/null
  halfspace shot "$out/plan.bsp" -o "$out/frame.png" --size 320x180 >/dev/null
  # The first frame is neither dark nor washed out, and has more in it than one flat wall.
  [[ $(convert "$out/frame.png" -colorspace Gray \
    -format '%[fx:mean > 0.25 && mean < 0.85 && standard_deviation > 0.05]' info:) == 1 ]]
done

bspc terrain "$HALFSPACE_CORPUS/models/raylib-heightmap/heightmap.png" -o "$out/land.bsp" --quiet
bspc check "$out/land.bsp" >/dev/null

if bspc plan "$HALFSPACE_CORPUS/models/psionic-jeep/jeep1.jpg" -o "$out/jeep.bsp" 2>"$out/log"; then
  exit 1
fi
grep -q photograph "$out/log"

cargo test --test it clean_plans_match -- --ignored
