#!/usr/bin/env bash
# Two real windows and a server: each window must show the other's avatar where it stands, and the
# line that the other typed. Then one hosts from its menu.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh

folder=$(mktemp -d)
cd "$folder"
export XDG_CONFIG_HOME=$folder/config XDG_CACHE_HOME=$folder/cache
# shellcheck disable=SC2046
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$folder"' EXIT
declare -A displays windows

find_window() { windows[$1]=$(xdotool search --name 'Halfspace: room.map'); }

# join NAME FLAGS...
join() {
  start_display -br
  displays[$1]=$DISPLAY
  halfspace --name "$1" --size 640x480 "${@:2}" 2>>log.txt &
  soon "$1 has the level" find_window "$1"
}

# at NAME XDOTOOL_WORDS...
at() { DISPLAY=${displays[$1]} xdotool "${@:2}"; }

# changed NAME REGION: thousandths of the region that differ from the empty room, NAME.png.
changed() {
  DISPLAY=${displays[$1]} import -window "${windows[$1]}" "$1-screen.png"
  difference "$1-screen.png[$2]" "$1.png[$2]"
}
shows() { (($(changed "$1" "$2") > 250)); }
is_empty() { (($(changed "$1" "$2") < 20)); }

# From 240 units, with a focal length of 320 pixels, a body from 46 units below the eye to 10 above
# covers rows 227 to 301.
body=20x50+310+240 beside=60x70+345+230 chat=120x14+8+424
sees_the_other() { shows "$1" $body && is_empty "$1" $beside; }

room checker 256 >room.map
halfspace shot room.map -o Ada.png --pos=239.97,0,46 --angles=0,180.4 --size 640x480 2>/dev/null
halfspace shot room.map -o Bob.png --pos=0,0,46 --angles=0,0 --size 640x480 2>/dev/null
halfspace-server --level room.map --bind 127.0.0.1:0 2>server.txt &
relay=$!
soon "the server starts" grep -qs listening server.txt
address=$(sed -n 's/.*listening on //p' server.txt)
mkfifo silence
halfspace-server chat "$address" --name Listener <>silence >heard.txt 2>/dev/null &

join Ada --connect "$address"
soon "the level is cached under its hash" compgen -G 'cache/halfspace/levels/*/download.bsp'
join Bob --connect "$address"
at Ada keydown w sleep 2 keyup w
for _ in 1 2 3 4 5 6 7 8; do
  at Ada mousemove_relative -- -205 0
  soon "the pointer is held" eval 'at Ada getmouselocation | grep -q "^x:400 "'
done
soon "Bob sees Ada by the wall" sees_the_other Bob
soon "Ada sees Bob in the middle" sees_the_other Ada

for pair in "Ada Bob t" "Bob Ada Return"; do
  read -r speaker hearer key <<<"$pair"
  soon "$hearer has no line showing" is_empty "$hearer" $chat
  at "$speaker" key "$key" sleep 0.3 type --delay 40 "Hello $hearer, was that it?"
  at "$speaker" key Return
  soon "the line is relayed as typed" grep -qx "$speaker: Hello $hearer, was that it?" heard.txt
  soon "$hearer sees the line" shows "$hearer" $chat
done

kill -INT "$relay"
soon "the windows notice" grep -q 'lost the server' log.txt
soon "Ada's avatar goes" is_empty Bob $body
halfspace-server --level room.map --bind "$address" 2>server.txt &
soon "they rejoin when it is back" sees_the_other Bob

# Play together: Play alone again; and then Play together: Host for this machine only.
for _ in leave host; do
  at Bob key Escape
  soon "the menu opens" shows Bob 60x40+200+120
  at Bob key Up Up Up Up Return Return
  soon "the menu closes" is_empty Bob 60x40+200+120
done
soon "Bob hosts" grep -q 'Hosting at' log.txt
echo 'Knock knock' | halfspace-server chat "$(sed -n 's/.*Hosting at //p' log.txt)" --name Cyd
soon "the host sees a guest's line" shows Bob $chat
