#!/usr/bin/env bash
# Drives the real window with keys and the mouse. After each step the screen must come to show what
# `halfspace shot` draws from the place where that step should end.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh
need Xvfb xvfb libxcursor1
need xdotool xdotool
need import imagemagick

folder=$(mktemp -d)
cd "$folder"
export XDG_CONFIG_HOME=$folder/config
server='' game='' size=640x480

stop() {
  kill ${game:+"$game"} ${server:+"$server"} 2>/dev/null || true
  wait
  server='' game=''
}
trap 'stop; rm -rf "$folder"' EXIT

# soon WHAT COMMAND...: waits for the command to succeed.
soon() {
  local what=$1 deadline=$((SECONDS + 30))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || { echo "FAILED: $what"; cat log.txt; exit 1; }
    sleep 0.1
  done
  echo "ok: $what"
}

# block X Y Z X Y Z TEXTURE
block() {
  echo "{
( $1 0 0 ) ( $1 1 0 ) ( $1 0 1 ) $7 0 0 0 1 1
( 0 $2 0 ) ( 0 $2 1 ) ( 1 $2 0 ) $7 0 0 0 1 1
( 0 0 $3 ) ( 1 0 $3 ) ( 0 1 $3 ) $7 0 0 0 1 1
( $4 0 0 ) ( $4 0 1 ) ( $4 1 0 ) $7 0 0 0 1 1
( 0 $5 0 ) ( 1 $5 0 ) ( 0 $5 1 ) $7 0 0 0 1 1
( 0 0 $6 ) ( 0 1 $6 ) ( 1 0 $6 ) $7 0 0 0 1 1
}"
}

# room FLOOR_TEXTURE END_OF_CEILING: a ceiling that ends before 256 leaks.
room() {
  echo '{ "classname" "worldspawn"'
  block -256 -256 -16 256 256 0 "$1"
  block -256 -256 192 256 "$2" 208 ceiling
  block -272 -256 0 -256 256 192 planks
  block 256 -256 0 272 256 192 brick
  block -256 -272 0 256 -256 192 stone
  block -256 256 0 256 272 192 plaster
  echo '} { "classname" "info_player_start" "origin" "0 0 24" }'
}

grab_screen() { import -window "$window" screen.png; }

# How many pixels in a thousand differ plainly between two pictures.
difference() {
  convert "$1" "$2" -compose difference -composite -colorspace gray -threshold 6% \
    -format '%[fx:int(1000 * mean)]' info:
}

looks_like() { grab_screen && (($(difference screen.png "$1") < 15)); }
looks_unlike() { grab_screen && (($(difference screen.png "$1") > 30)); }

# sees WHAT EYE ANGLES: the view must also be new, or the step would show nothing.
sees() {
  halfspace shot room.map -o next.png --pos="$2" --angles="$3" --size $size 2>/dev/null
  if [ -e expected.png ] && (($(difference next.png expected.png) < 60)); then
    echo "FAILED: $1 cannot be told from the step before"
    exit 1
  fi
  mv next.png expected.png
  soon "$1" looks_like expected.png
}

find_window() { window=$(xdotool search --name 'Halfspace: room.map'); }
pointer_is_at() { xdotool getmouselocation | grep -q "^x:$1 y:$2 "; }
pointer_stays() { xdotool mousemove "$1" "$2" sleep 0.3 && pointer_is_at "$1" "$2"; }
has_ended() { ! kill -0 "$game" 2>/dev/null; }
shares_memory() { grep -q SYSV "/proc/$game/maps"; }

shows_trail() {
  grab_screen
  (($(convert screen.png -fuzz 8% -fill black +opaque 'rgb(255,40,40)' -fill white +opaque black \
    -format '%[fx:int(mean * w * h)]' info:) > 40))
}

# start XVFB_FLAGS...: Xvfb picks a display that is free.
start() {
  rm -f display.txt expected.png
  Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp "$@" 3>display.txt 2>log.txt &
  server=$!
  soon "the server starts" test -s display.txt
  DISPLAY=:$(cat display.txt)
  export DISPLAY
  halfspace room.map --size $size 2>log.txt &
  game=$!
  soon "the window opens" find_window
}

room checker 256 >room.map
start
sees "play begins at the start" 0,0,46 0,0
soon "frames go by shared memory" shares_memory
xdotool keydown w
sees "W walks to the wall" 239.97,0,46 0,0
xdotool keyup w
# At the usual sensitivity, 100 pixels are 11 degrees. In all this is further than the screen is wide.
for _ in 1 2 3 4 5 6; do
  xdotool mousemove_relative -- -200 20
  soon "the pointer is held" pointer_is_at 400 300
done
sees "the mouse turns the view" 239.97,0,46 13.2,132
xdotool mousedown 1 mousedown 3
sees "both buttons walk, and slide into the corner" -239.97,239.97,46 13.2,132
xdotool mouseup 1 mouseup 3
for _ in 1 2 3 4 5 6 7 8; do
  xdotool mousemove_relative -- 200 0
  soon "the pointer is held" pointer_is_at 400 300
done
xdotool key Home keydown space
sees "Home and Space fly up" -239.97,239.97,181.97 13.2,-44
xdotool keyup space key Home
sees "Home again falls" -239.97,239.97,46 13.2,-44

xdotool key F2
soon "F2 saves a file" test -e halfspace-0001.png
soon "the file is the frame" looks_like halfspace-0001.png
xdotool key F1
soon "F1 shows statistics" looks_unlike expected.png
xdotool key F1

room grass 256 >room.map
sees "a save reloads, and keeps the place" -239.97,239.97,46 13.2,-44
echo '{ "classname" oops' >room.map
soon "an error is told" grep -q 'room.map:1' log.txt
soon "an error is shown" looks_unlike expected.png
room grass 200 >room.map
soon "a leak's trail is drawn" shows_trail
room checker 256 >room.map
size=501x377
xdotool windowsize "$window" 501 377
rm expected.png
sees "the window takes an odd size" -239.97,239.97,46 13.2,-44

xdotool key Escape
soon "Esc opens the menu" looks_unlike expected.png
soon "Esc frees the pointer" pointer_stays 10 10
xdotool mousemove 100 100 key Up Up Return Down Down Left
soon "a setting is kept" grep -qs 'field_of_view = 85' config/halfspace/settings.txt
xdotool key Escape Down Return
soon "Quit ends the game" has_ended
wait "$game"
stop

rm -r config
start -extension MIT-SHM
sees "a server that shares no memory gets its frames too" 0,0,46 0,0
