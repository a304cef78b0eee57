#!/usr/bin/env bash
# Drives the real window with keys and the mouse. After each step the screen must come to show what
# `halfspace shot` draws from the place where that step should end.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh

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

grab_screen() { import -window "$window" screen.png; }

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

# start XVFB_FLAGS...
start() {
  rm -f expected.png
  start_display "$@"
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
