// The plan converter's panel: the colours, the settings, and the draft that they make.

import { byId, create, find, paint } from "./dom.js";
import * as sheet from "./sheet.js";

/** @import { Colour, Draft, NewsOf } from "./protocol.d.ts" */

const settings = {
  scale: find("#scale", HTMLInputElement),
  metres: find("#metres", HTMLInputElement),
  floor: find("#floor", HTMLInputElement),
  page: find("#page", HTMLInputElement),
  ruin: find("#ruin", HTMLSelectElement),
  wallHeight: find("#wall-height", HTMLInputElement),
  threshold: find("#threshold", HTMLInputElement),
  walls: find("#walls", HTMLSelectElement),
  openSky: find("#open-sky", HTMLInputElement),
};
const NUMBERS = /** @type {const} */ (["scale", "metres", "wallHeight", "threshold", "floor", "page"]);
const chooser = find("#textures", HTMLDialogElement);
/** A small picture of each texture, by its name. @type {Map<string, ImageData>} */
const swatches = new Map();

/** @type {Draft} */
let draft;
let onChange = () => {};
/** The colour whose texture is being chosen. @type {Colour} */
let dressing;

/** Shows a plan. The panel changes its draft in place, and calls `changed` each time.
 * @type {(plan: NewsOf<"plan">, changed: () => void) => void} */
export function open(plan, changed) {
  [draft, onChange] = [plan.draft, changed];
  byId("studio").hidden = false;
  byId("plan-name").textContent = plan.level;
  for (const name of NUMBERS) settings[name].value = String(draft[name] ?? "");
  settings.walls.value = draft.walls;
  settings.ruin.value = String(draft.ruin ?? "");
  byId("page-field").hidden = !plan.files.some((name) => /\.pdf$/i.test(name));
  settings.openSky.checked = draft.openSky;
  sheet.open(plan, changed);
  listColours();
}

export function close() {
  byId("studio").hidden = true;
}

/** @param {NewsOf<"built">} news */
export function noteBuilt(news) {
  settings.scale.placeholder = String(news.scale);
  sheet.noteBuilt(news);
}

/** @param {NewsOf<"swatches">} news */
export function offer({ names, width, bytes }) {
  const length = 4 * width * width;
  names.forEach((name, at) => swatches.set(name, new ImageData(new Uint8ClampedArray(bytes, at * length, length), width)));
  const choices = ["", ...new Set(names)].map((name) => {
    const button = create("button", { type: "button", value: name });
    button.append(swatch(name), create("span", { textContent: name || "usual" }));
    button.onclick = () => {
      dressing.texture = name;
      
      chooser.close();
      listColours();
      onChange();
    };
    return button;
  });
  byId("swatches").replaceChildren(...choices);
  // The user may be typing in a row, so only its picture is replaced.
  const shown = byId("colours").querySelectorAll(".texture canvas");
  shown.forEach((canvas, at) => canvas.replaceWith(swatch(draft.colours[at].texture)));
}

/** @param {string} name */
function swatch(name) {
  const [canvas, picture] = [create("canvas", { width: 1, height: 1 }), swatches.get(name)];
  if (picture) paint(canvas, picture);
  return canvas;
}

/** An empty field is `null`. @param {HTMLInputElement} input */
const numberIn = (input) => (Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : null);

function listColours() {
  byId("colours").replaceChildren(...draft.colours.map(row));
}

/** @param {Colour} colour */
function row(colour) {
  const row = document.importNode(find("#colour", HTMLTemplateElement).content, true);
  const [chip, texture] = [find(".chip", HTMLInputElement, row), find(".texture", HTMLButtonElement, row)];
  const [meaning, height] = [find("select", HTMLSelectElement, row), find(".height", HTMLInputElement, row)];
  find("tr", HTMLElement, row).dataset.colour = colour.rgb.join("|");
  chip.style.backgroundColor = `rgb(${colour.rgb})`;
  chip.title = chip.ariaLabel = `Draw with ${colour.rgb.join("|")}`;
  chip.checked = sheet.pen() === colour;
  chip.onchange = () => sheet.takeUp(colour);
  meaning.value = colour.meaning;
  height.value = String(colour.height ?? "");
  texture.append(swatch(colour.texture), create("span", { textContent: colour.texture || "usual" }));

  meaning.onchange = () => {
    // A number means something else to each meaning.
    Object.assign(colour, { meaning: meaning.value, height: null });
    height.value = "";
    if (!colour.meaning) colour.texture = "";
    if (!colour.meaning) listColours();
    onChange();
  };
  height.onchange = () => {
    if (!height.reportValidity()) return;
    colour.height = numberIn(height);
    const isPlain = colour.height !== null && ["", "wall", "floor"].includes(colour.meaning);
    if (isPlain) meaning.value = colour.meaning = Number(colour.height) > 0 ? "wall" : "floor";
    onChange();
  };
  texture.onclick = () => {
    dressing = colour;
    chooser.showModal();
  };
  return row;
}

byId("settings").onchange = ({ target }) => {
  if (target instanceof HTMLInputElement) target.reportValidity();
  // A field that is wrong keeps its last good value, and says so.
  for (const name of NUMBERS) if (settings[name].checkValidity()) draft[name] = numberIn(settings[name]);
  draft.ruin = settings.ruin.value ? settings.ruin.value === "true" : null;
  [draft.walls, draft.openSky] = [settings.walls.value, settings.openSky.checked];
  onChange();
};

const adder = find("#add-colour", HTMLInputElement);
adder.onchange = () => {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(adder.value.slice(at, at + 2), 16));
  let colour = draft.colours.find(({ rgb }) => rgb.join() === [r, g, b].join());
  if (!colour) draft.colours.push((colour = { rgb: [r, g, b], meaning: "wall", height: 32, texture: "", yaw: null, solid: true }));
  sheet.takeUp(colour);
  listColours();
};
