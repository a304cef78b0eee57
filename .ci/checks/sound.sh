#!/usr/bin/env bash
# A level's Ogg loop reaches ALSA on its own side, and a machine with no device hears no complaint.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

need xvfb-run xvfb xauth
need sox sox libsox-fmt-alsa
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

sox -n -r 22050 tone.ogg synth 1 sine 440 vol 0.5
box() {
  echo "{"
  echo "( $1 0 0 ) ( $1 1 0 ) ( $1 0 1 ) stone 0 0 0 1 1"
  echo "( 0 $2 0 ) ( 0 $2 1 ) ( 1 $2 0 ) stone 0 0 0 1 1"
  echo "( 0 0 $3 ) ( 1 0 $3 ) ( 0 1 $3 ) stone 0 0 0 1 1"
  echo "( $4 0 0 ) ( $4 0 1 ) ( $4 1 0 ) stone 0 0 0 1 1"
  echo "( 0 $5 0 ) ( 1 $5 0 ) ( 0 $5 1 ) stone 0 0 0 1 1"
  echo "( 0 0 $6 ) ( 0 1 $6 ) ( 1 0 $6 ) stone 0 0 0 1 1"
  echo "}"
}
cat >room.map <<END
{
"classname" "worldspawn"
$(box -144 -144 -144 -128 144 144; box -144 -144 -144 144 -128 144; box -144 -144 -144 144 144 -128)
$(box 128 -144 -144 144 144 144; box -144 128 -144 144 144 144; box -144 -144 128 144 144 144)
}
{ "classname" "info_player_start" "origin" "0 0 -104" }
{ "classname" "light" "origin" "0 0 0" }
{ "classname" "target_speaker" "origin" "0 100 -82" "noise" "tone.ogg" "spawnflags" "1" }
END
echo "pcm.default { type file; file \"$work/heard.raw\"; format raw; slave.pcm { type null } }" >file.conf
: >none.conf

# play CONFIGURATION: the game must still be running when its time is up.
play() {
  local status=0
  ALSA_CONFIG_PATH=$work/$1 XDG_CONFIG_HOME=$work xvfb-run -a \
    timeout 5 halfspace room.map --size 160x120 >said.txt 2>&1 || status=$?
  cat said.txt
  [[ $status == 124 && ! -s said.txt ]]
}
play none.conf
play file.conf

# measure CHANNEL LABEL: a figure for the last second that was played.
measure() {
  sox -t s16 -r 44100 -c 2 heard.raw -n remix "$1" trim -1 stat 2>&1 | awk "/^$2/ { print \$3 }"
}
left=$(measure 1 'RMS +amp') right=$(measure 2 'RMS +amp') pitch=$(measure 1 Rough)
echo "left $left, right $right, $pitch Hz"
awk "BEGIN { exit !($left > 0.1 && $left > 4 * $right && $pitch > 430 && $pitch < 450) }"
