# shellcheck shell=bash
# Shared by the checks that look at a real window. They run in an empty folder, with a log.txt.

source .ci/lib.sh
need Xvfb xvfb libxcursor1
need xdotool xdotool
need import imagemagick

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

# How many pixels in a thousand differ plainly between two pictures.
difference() {
  convert "$1" "$2" -compose difference -composite -colorspace gray -threshold 6% \
    -format '%[fx:int(1000 * mean)]' info:
}

# start_display XVFB_FLAGS...: Xvfb picks a display that is free. Sets DISPLAY, and `server` to its process.
start_display() {
  rm -f display.txt
  Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset "$@" 3>display.txt 2>>log.txt &
  # shellcheck disable=SC2034
  server=$!
  soon "the display starts" test -s display.txt
  DISPLAY=:$(cat display.txt)
  export DISPLAY
}
