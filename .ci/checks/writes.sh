#!/usr/bin/env bash
# A write that is cut off leaves the old file whole, and no name in a file says where to write.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh
need prlimit util-linux

maps=$PWD/maps
folder=$(mktemp -d)
server='' game=''
trap 'kill ${game:+"$game"} ${server:+"$server"} 2>/dev/null || true; wait; rm -rf "$folder"' EXIT
mkdir -p "$folder/a/b/out"
cd "$folder/a/b"
export XDG_CONFIG_HOME=$PWD/out/config XDG_STATE_HOME=$PWD/out/state
ulimit -c 0

fail() { echo "FAILED: $*" && exit 1; }
# A kill leaves its temporary file behind.
sums() { find "$folder" -type f ! -name '.tmp*' ! -name log.txt ! -name '*.lock' "$@" -exec cksum {} + | sort; }
# A write past its 16th byte kills the program or, with that signal ignored, fails as on a full disk.
killed() { exec prlimit --fsize=16 "$@"; }
full() { trap '' XFSZ && exec prlimit --fsize=16 "$@"; }

# survives COMMAND...: its first write is cut off, in both ways.
survives() {
  local before said status=0
  "$@" &>/dev/null || true
  before=$(sums)
  said=$(full "$@" 2>&1) || status=$?
  [[ $status == 1 && $said == *'cannot write'* ]] || fail "$*: $said"
  [[ -z $(find out -name '.tmp*') ]] || fail "$*: a temporary file is left"
  said=$(killed "$@" 2>&1) || status=$?
  [[ $(kill -l "$status") == XFSZ ]] || fail "$*: it was not killed"
  [[ $(sums) == "$before" ]] || fail "$*: a file has changed"
  find out -name '.tmp*' -delete
  echo "ok: $*"
}

room checker 256 >room.map
room checker 128 >leaks.map
cp "$maps/house.png" plan.png
echo '0.1 forward' >keys.txt
survives bspc compile room.map -o out/room.bsp
survives bspc compile room.map -o out/room.bsp --only-entities
survives bspc compile room.map -o /dev/null --report out/report.json
survives bspc compile leaks.map -o out/leaks.bsp
survives bspc explain room.map -o out/handout
survives bspc plan plan.png -o out/plan.map --preview out/seen.png
survives bspc terrain --error 200 -o out/land.map
survives bspc terrain --error 200 -o out/land.map --save out/land.raw
survives bspc texture plan.png -o out/it.wad --append
survives bspc texture plan.png -o out/it.wal
survives bspc trenchbroom --dir out/games --force
survives halfspace shot out/room.bsp -o out/frame.png --size 64x48
survives halfspace replay out/room.bsp --input keys.txt --trace out/path.csv
survives halfspace replay out/room.bsp --input keys.txt --trace /dev/null --save out/it.save

# Every name that a map, a WAD and a .pak can hold leads upwards.
up=../../up
room "$up" 256 | sed "s|\"worldspawn\"|& \"message\" \"$up\" \"wad\" \"$up.wad;up.wad\" \"sky\" \"$up\"|" >up.map
sed "s|plan\x00\x00\x00\x00|$up|g" out/it.wad | tee up.wad >out/up.wad
printf 'PACK\14\0\0\0\100\0\0\0%-56s\0\0\0\0\4\0\0\0' "$up.bsp" | tr ' ' '\0' >up.pak
bspc info up.wad --json | grep -qF "$up" || fail "the WAD lacks its name"
before=$(sums ! -path '*/out/*')
{
  bspc compile up.map -o out/ --textures up.pak --prt
  bspc explain up.map -o out/up --textures up.pak
  bspc texture plan.png -o out/up.wad --append
  halfspace shot out/up.bsp -o out/up.png --textures up.pak --size 64x48
} &>>log.txt
[[ $(sums ! -path '*/out/*') == "$before" ]] || fail "a file was written outside the output folder"
echo "ok: names stay inside"

# In a window: the saved game, and the map in the editor.
find_window() { window=$(xdotool search --name 'Halfspace: room.map'); }
keys_give() { xargs xdotool key --delay 300 <<<"$1" && "${@:2}"; }
launch() {
  ("$@" room.map --size 320x240) 2> >(cat >>log.txt) &
  game=$!
  soon "the window opens" find_window
  xdotool windowfocus --sync "$window"
}
has_ended() { ! kill -0 "$game" 2>/dev/null; }
# dies_of KEYS COMMAND...
dies_of() {
  local status=0
  before=$(sums)
  launch killed "${@:2}"
  soon "$1 starts a write" keys_give "$1" has_ended
  wait "$game" || status=$?
  [[ $(kill -l "$status") == XFSZ && $(sums) == "$before" ]] || fail "$1 has changed a file"
}

start_display -dpi 96
launch exec halfspace
soon "a game is saved" keys_give F6 compgen -G 'out/config/halfspace/saves/*.save'
kill "$game"
wait "$game" || true
# Until the earlier save is loaded, F6 asks before it replaces it.
dies_of 'F9 F6' halfspace
dies_of ctrl+s halfspace edit
