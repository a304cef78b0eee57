#!/usr/bin/env bash
# Whatever the file, the programs end with 0 or 1, within 20 seconds and 4 GB.
# For a longer sweep, say how often to damage each seed: .ci/checks/damage.sh 50
set -euo pipefail
source .ci/lib.sh

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
damage sweep "$folder" "${1:-1}"
cd "$folder"
ulimit -c 0 -v 4000000
# Each thread's heap counts against that, though it is never touched.
export RAYON_NUM_THREADS=2
bspc compile sound/room.map --quiet

# try COMMAND...: the seconds are those of a core, so that a busy machine does not fail.
try() {
  local status=0
  (ulimit -t 20 && exec timeout 120 "$@") >log.txt 2>&1 || status=$?
  ((status > 1)) || return 0
  echo "FAILED with status $status in $PWD: $*"
  tail -n 5 log.txt
  touch "$folder/failed"
}

look() { try halfspace shot "$1" -o out.png --size 64x48; }
play() { try halfspace replay "$1" --input ../sound/it.keys --trace out.csv; }
compile() { try bspc compile "$@" -o out.bsp; }

for case in "$folder"/[0-9]*; do
  cd "$case"
  file=$(<first)
  case $file in
    *.map) compile "$file" && [[ -f out.bsp ]] && look out.bsp && play out.bsp ;;
    *.bsp) try bspc info "$file" && try bspc check "$file" && try bspc explain "$file" -o out && look "$file" ;;
    *.wad | *.pak) try bspc info "$file" && compile ../sound/room.map --textures "$file" ;;
    *.lmp) compile ../sound/room.map --palette "$file" ;;
    *.prt) try bspc info "$file" ;;
    *.hgts) try bspc plan ../sound/plan.bmp --heights "$file" -o out.map ;;
    *.keys) try halfspace replay ../sound/room.bsp --input "$file" --fps 1 --trace out.csv ;;
    *.save) try halfspace replay ../sound/room.bsp --input ../sound/it.keys --load "$file" --trace out.csv ;;
    plan.* | *.dxf) try bspc plan "$file" -o out.map ;;
    land.*) try bspc terrain "$file" -o out.map ;;
    brick.*) compile ../sound/room.map --textures . ;;
    # A model or a sound, which the map beside it names.
    *) look uses.map ;;
  esac || true
done

if [[ -e $folder/failed ]]; then
  trap - EXIT
  exit 1
fi
echo "ok: $(find "$folder" -name first | wc -l) cases"
