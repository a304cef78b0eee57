// The plan itself: its picture, the strokes that are drawn on it, and where the player is.

import { byId, create, download, find, paint, pictureOf } from "./dom.js";

/** @import { Colour, NewsOf, Pair, Stroke } from "./protocol.d.ts" */

/** A stroke within this many radians of level or upright is made so. */
const SNAP = 0.12;
const MAX_STROKES = 2000;

const [paper, overlay] = [find("#paper", HTMLCanvasElement), find("#overlay", SVGSVGElement)];
const [storeys, understood] = [find("#storey", HTMLSelectElement), find("#understood", HTMLInputElement)];
const [eraser, width] = [find("#eraser", HTMLInputElement), find("#width", HTMLInputElement)];

/** @type {NewsOf<"plan">} */
let plan;
let onChange = () => {};
/** For each storey: as it was drawn, and as it was understood. @type {ImageData[][]} */
let pictures = [];
/** The units of the level in one of the sheet. @type {number | undefined} */
let scale;
/** What is drawn with; `undefined` for a plain wall. @type {Colour | undefined} */
let colour;
/** @type {Stroke | undefined} */
let drawing;
/** @type {Stroke[]} */
let undone = [];
/** @type {NewsOf<"status"> | undefined} */
let status;
/** Of the wall and of the eraser, in units of the level. */
const widths = [10, 40];

export const pen = () => (eraser.checked ? undefined : colour);

/** @param {Colour | undefined} next */
export function takeUp(next) {
  colour = next;
  width.valueAsNumber = widths[Number(eraser.checked)];
}

/** @type {(news: NewsOf<"plan">, changed: () => void) => void} */
export function open(news, changed) {
  [plan, onChange, undone, scale] = [news, changed, [], undefined];
  pictures = plan.extents.map(() => []);
  storeys.replaceChildren(...plan.extents.map((_, at) => new Option(`Storey ${at + 1}`)));
  storeys.hidden = plan.extents.length === 1;
  find("#pen", HTMLInputElement).checked = true;
  takeUp(undefined);
}

/** @param {number} units */
export function noteScale(units) {
  scale = units;
}

/** @param {NewsOf<"sheet">} news */
export function take(news) {
  pictures[news.storey][Number(news.understood)] = pictureOf(news);
  redraw();
}

function redraw() {
  const [drawn, seen] = pictures[storeys.selectedIndex];
  if (!drawn) return;
  paint(paper, (understood.checked && seen) || drawn);
  const [across, down] = plan.extents[storeys.selectedIndex];
  overlay.setAttribute("viewBox", `0 0 ${across} ${down}`);
  byId("sheet").style.setProperty("--shape", String(across / down));
  drawStrokes();
  if (status) follow(status);
}

/** @param {Stroke} stroke */
const inkOf = ({ erases, colour }) => (erases ? "white" : `rgb(${colour ?? [0, 0, 0]})`);
const shownStrokes = () => plan.draft.strokes.filter(({ storey }) => storey === storeys.selectedIndex);

/** What was understood has the finished strokes in it already. */
function drawStrokes() {
  const lines = [...(understood.checked ? [] : shownStrokes()), ...(drawing ? [drawing] : [])].map((stroke) => {
    const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
    line.setAttribute("d", `M${stroke.ends[0]} L${stroke.ends[1]}`);
    line.setAttribute("stroke-width", String(stroke.width));
    line.style.stroke = stroke === drawing && stroke.erases ? "var(--erasing)" : inkOf(stroke);
    return line;
  });
  find("#strokes", SVGGElement).replaceChildren(...lines);
  find("#undo", HTMLButtonElement).disabled = !plan.draft.strokes.length;
  find("#redo", HTMLButtonElement).disabled = !undone.length;
}

/** @param {NewsOf<"status">} news */
export function follow(news) {
  const { spot, yaw } = (status = news);
  const marker = find("#player", SVGGElement);
  marker.style.display = spot?.[0] === storeys.selectedIndex ? "" : "none";
  const size = Math.max(overlay.viewBox.baseVal.width, overlay.viewBox.baseVal.height) / 400;
  if (spot) marker.setAttribute("transform", `translate(${spot[1]}) rotate(${-yaw}) scale(${size})`);
}

/** @type {(event: PointerEvent) => Pair} */
function placeOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM()?.inverse());
  const [across, down] = plan.extents[storeys.selectedIndex];
  return [Math.min(Math.max(x, 0), across), Math.min(Math.max(y, 0), down)];
}

overlay.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || plan.draft.strokes.length >= MAX_STROKES) return;
  overlay.setPointerCapture(event.pointerId);
  const [at, storey] = [placeOf(event), storeys.selectedIndex];
  // Until a plan can be built it has no scale, and is taken to be as long as a house.
  const units = scale ?? 1500 / Math.max(...plan.extents[storey]);
  drawing = { storey, ends: [at, at], width: width.valueAsNumber / units, erases: eraser.checked, colour: pen()?.rgb ?? null };
  drawStrokes();
});
overlay.addEventListener("pointermove", (event) => {
  if (!drawing) return;
  const [[x, y], to] = [drawing.ends[0], placeOf(event)];
  const [across, down, snap] = [Math.abs(to[0] - x), Math.abs(to[1] - y), event.shiftKey ? 0 : SNAP];
  drawing.ends[1] = [across < snap * down ? x : to[0], down < snap * across ? y : to[1]];
  drawStrokes();
});
overlay.addEventListener("pointerup", () => {
  if (!drawing) return;
  const finished = [drawing];
  [undone, drawing] = [[], undefined];
  move(finished, plan.draft.strokes);
});
overlay.addEventListener("pointercancel", () => {
  drawing = undefined;
  drawStrokes();
});

/** Moves the last stroke of one list to another. @type {(from: Stroke[], to: Stroke[]) => void} */
function move(from, to) {
  if (!from.length) return;
  to.push(...from.splice(-1));
  drawStrokes();
  onChange();
}

byId("undo").onclick = () => move(plan.draft.strokes, undone);
byId("redo").onclick = () => move(undone, plan.draft.strokes);
addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target, defaultPrevented }) => {
  const isTyping = target instanceof HTMLInputElement && target.type === "number";
  if (byId("studio").hidden || isTyping || defaultPrevented || !(ctrlKey || metaKey)) return;
  if (/^[yz]$/i.test(key)) byId(shiftKey || key === "y" ? "redo" : "undo").click();
});
storeys.onchange = understood.onchange = redraw;
byId("pen").onchange = eraser.onchange = () => takeUp(undefined);
width.oninput = () => (widths[Number(eraser.checked)] = width.valueAsNumber);
byId("enlarge").onclick = () => byId("studio").classList.toggle("large");

byId("save-png").onclick = () => {
  const [canvas, [drawn]] = [create("canvas", {}), pictures[storeys.selectedIndex]];
  paint(canvas, drawn);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const density = drawn.width / plan.extents[storeys.selectedIndex][0];
  context.scale(density, density);
  for (const stroke of shownStrokes()) {
    Object.assign(context, { lineCap: "square", lineWidth: stroke.width, strokeStyle: inkOf(stroke) });
    context.stroke(new Path2D(`M${stroke.ends[0]} L${stroke.ends[1]} h0.001`));
  }
  canvas.toBlob((blob) => download(plan.level.replace(/(\.[^.]*)?$/, "-drawn.png"), blob));
};
