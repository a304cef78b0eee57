#!/usr/bin/env bash
# The editor in a real window loses no work: not to a crash, and not to another program.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh

folder=$(mktemp -d)
cd "$folder"
export XDG_CONFIG_HOME=$folder/config XDG_STATE_HOME=$folder/state
server='' game=''
trap 'kill ${game:+"$game"} ${server:+"$server"} 2>/dev/null || true; wait; rm -rf "$folder"' EXIT

find_window() { window=$(xdotool search --name "Halfspace: $1"); }
has_recovery() { grep -qs "$1" state/halfspace/recovery/*.recovery; }
has_no_recovery() { ! has_recovery ''; }

# launch TITLE ARGUMENTS...
launch() {
  halfspace "${@:2}" --size 640x480 2>>log.txt &
  game=$!
  soon "the window opens" find_window "$1"
  xdotool windowfocus --sync "$window"
}

crash() {
  kill -KILL "$game"
  wait "$game" 2>/dev/null || true
}

# keys_give KEY COMMAND...: a key that does no harm when it is pressed again.
keys_give() { xdotool key "$1" sleep 0.2 && "${@:2}"; }

start_display -dpi 96
room checker 256 | sed 's/$/\r/' >room.map
cp room.map first.map
launch room.map edit room.map
rm room.map
soon "Ctrl+S writes the same bytes" keys_give ctrl+s cmp -s room.map first.map

xdotool key ctrl+a Prior
soon "an edit is kept at once" has_recovery '"0 0 40"'
crash
cmp room.map first.map
launch room.map edit room.map
xdotool key 1
soon "it is restored after a crash, and saved" keys_give ctrl+s grep -q '"0 0 40"' room.map
soon "the recovery file goes" has_no_recovery

xdotool key ctrl+a Prior
soon "a second edit is kept" has_recovery '"0 0 56"'
cp first.map room.map
xdotool key ctrl+s
soon "after another program's save, ours goes to a copy" keys_give 1 grep -qs '"0 0 56"' room-copy.map
cmp room.map first.map
crash

launch room.map room.map
soon "F5 opens the editor from play" keys_give F5 keys_give ctrl+a keys_give Prior has_recovery origin
