#!/usr/bin/env bash
# Drives the explorer in the real window. After each step the screen must come to show what
# `halfspace shot --explore` draws for it. Then each tool is run on a large level by others.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh

folder=$(mktemp -d)
cd "$folder"
export XDG_CONFIG_HOME=$folder/config
server='' game='' size=800x500
trap 'kill ${game:+"$game"} ${server:+"$server"} 2>/dev/null || true; wait; rm -rf "$folder"' EXIT

find_window() { window=$(xdotool search --name 'Halfspace: lesson-pillars'); }
looks_like() { import -window "$window" screen.png && (($(difference screen.png "$1") < $2)); }
# The pointer rests where there is no button.
click() { xdotool mousemove --window "$window" "$1" "$2" click 1 mousemove --window "$window" 790 495; }

# sees WHAT SHOT_FLAGS...: the view must also be new, or the step would show nothing.
sees() {
  local what=$1
  shift
  halfspace shot lesson-pillars -o next.png --size $size "$@" >/dev/null
  if [ -e expected.png ] && (($(difference next.png expected.png) < 30)); then
    echo "FAILED: $what cannot be told from the step before"
    exit 1
  fi
  mv next.png expected.png
  soon "$what" looks_like expected.png 15
}

start_display -nocursor
halfspace lesson-pillars --size $size 2>log.txt &
game=$!
soon "the window opens" find_window
sees "play begins"
xdotool key F4
sees "F4 opens the explorer" --explore inspect
click 230 330
sees "a click picks the floor" --explore inspect --click 230,330
xdotool key Escape 2 Right Right
sees "Build shows the first split" --explore build --step 2
xdotool key 4 v v
sees "Draw shows both orders, with leaves in colour" --explore draw --view leaves
xdotool key Escape
sees "Esc goes back to the game"

# says WORDS LEVEL SHOT_FLAGS...
says() {
  local words=$1
  shift
  halfspace shot -o large.png --size $size "$@" >caption.txt 2>log.txt
  grep -q "$words" caption.txt || { echo "FAILED: no '$words' in"; cat caption.txt; exit 1; }
  echo "ok: $words"
}

e1m1=$HALFSPACE_CORPUS/quake/bsp/e1m1.bsp
says 'The file splits this cell' "$e1m1" --explore build --step 100
says 'You are at (480 -352 110), in leaf' "$e1m1" --explore locate --view portals
says 'The compiler stored which leaves' "$e1m1" --explore draw --fly-out --step 1
says 'The point stops at' "$e1m1" --explore collide --angles=0,0
