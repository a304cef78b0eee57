#!/usr/bin/env bash
# Builds a room in the editor's real window, with keys and the mouse alone: walls, a start, a light
# and a prop. Then saves it and plays it, and the screen must show what `halfspace shot` draws of the file.
set -euo pipefail
# shellcheck source=.ci/screen.sh
source .ci/screen.sh

folder=$(mktemp -d)
cd "$folder"
export XDG_CONFIG_HOME=$folder/config XDG_STATE_HOME=$folder/state
server='' game=''
trap 'kill ${game:+"$game"} ${server:+"$server"} 2>/dev/null || true; wait; rm -rf "$folder"' EXIT

# The window fills the screen, so these are places in both.
middle='270 313' entities_tab='572 57' models_tab='637 57' search='660 82'
light_button='562 105' start_button='600 105' first_tile='585 135'

grab() { import -window root "$@"; }
grab_panel() { grab -crop 260x520+540+46 +repage "$1"; }
panel_has_changed() { grab_panel panel.png && (($(difference panel.png before.png) > 30)); }
panel_is_as_before() { ! panel_has_changed; }
panel_is_drawn() { grab_panel panel.png && (($(convert panel.png -format '%k' info:) > 20)); }
looks_like() { grab screen.png && (($(difference screen.png "$1") < 15)); }
count() { grep -c "$1" room.map || true; }

# shellcheck disable=SC2086
click() { xdotool mousemove $1 click 1; }

# opens WHAT COMMAND...: a button is only there to be clicked once it has been drawn.
opens() {
  local what=$1
  shift
  grab_panel before.png
  "$@"
  soon "$what" panel_has_changed
}

# draw FILE PICTURE: what the player should see. The camera began at (-192 0 46), 10° down. It turns
# 0.22° for each pixel, and ends one notch of the wheel (48 units) back, over a floor at z = 16.
draw() {
  halfspace shot "$1" -o "$2" --pos=-225.8,0,62 --angles=18.8,0 --size 800x600 2>>log.txt
}

start_display -dpi 96
halfspace edit room.map --size 800x600 2>log.txt &
game=$!
soon "the editor opens" panel_is_drawn

# Clear the sample room away, look down, and back off. Then draw a box, and hollow it.
# shellcheck disable=SC2086
xdotool mousemove $middle key ctrl+a Delete \
  mousedown 3 mousemove_relative 0 160 mouseup 3 mousemove $middle click --repeat 6 --delay 1 5 \
  mousemove 60 470 mousedown 1 mousemove 380 160 click --repeat 8 --delay 1 4 mouseup 1 \
  key ctrl+k Escape \
  mousemove $middle click --repeat 5 --delay 1 4 mousedown 3 mousemove_relative -- 0 -120 mouseup 3

click "$start_button"
opens "a start is placed" click '60 560'
opens "the entities are listed" click "$entities_tab"
click "$light_button"
opens "a light is placed" click '380 380'
opens "the models are listed" click "$models_tab"
click "$search"
opens "a model is found by name" xdotool type barrel
click "$first_tile"
opens "a prop is placed" click '250 440'

xdotool key ctrl+s
soon "Ctrl+S writes the file" test -s room.map
found="$(count '^(') $(count '"light"$') $(count '"model" "barrel"') $(count info_player_start)"
[ "$found" = '36 1 1 1' ] || { echo "FAILED: faces, lights, props and starts are $found"; exit 1; }
bspc compile room.map -o room.bsp &>>log.txt || { echo "FAILED: the room is not sealed"; exit 1; }

draw room.map expected.png
for class in light misc_model; do
  sed "s/\"classname\" \"$class\"/\"classname\" \"info_null\"/" room.map >less.map
  draw less.map less.png
  (($(difference less.png expected.png) > 30)) || { echo "FAILED: the $class is not seen"; exit 1; }
done
grab_panel before.png
xdotool key F5
soon "F5 plays the room from where the camera was" looks_like expected.png
xdotool key F5
soon "F5 goes back to the editor" panel_is_as_before
