// The plan itself: its picture, the strokes that are drawn on it, and where the player is.

import { byId, find, paint, pictureOf } from "./dom.js";
import * as touch from "./touch.js";
import * as zoom from "./zoom.js";

/** @import { Colour, NewsOf, Pair, Room, Stroke } from "./protocol.d.ts" */

/** A stroke within this many radians of level or upright is made so. */
const SNAP = 0.12;
const MAX_STROKES = 2000;

const [paper, overlay] = [find("#paper", HTMLCanvasElement), find("#overlay", SVGSVGElement)];
const [storeys, understood] = [find("#storey", HTMLSelectElement), find("#understood", HTMLInputElement)];
const [eraser, width] = [find("#eraser", HTMLInputElement), find("#width", HTMLInputElement)];

const [namer, naming] = [find("#namer", HTMLInputElement), find("#naming", HTMLDialogElement)];
const [roomName, roomKind] = [find("#room-name", HTMLInputElement), find("#room-kind", HTMLSelectElement)];

/** The rooms that have names, as last built. @type {Room[]} */
let rooms = [];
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
  [plan, onChange, undone, scale, rooms] = [news, changed, [], undefined, []];
  pictures = plan.frames.map(() => []);
  storeys.replaceChildren(...plan.frames.map((_, at) => new Option(`Storey ${at + 1}`)));
  storeys.hidden = plan.frames.length === 1;
  find(touch.isInUse() ? "#mover" : "#pen", HTMLInputElement).checked = true;
  zoom.reset();
  takeUp(undefined);
}

/** @param {NewsOf<"built">} news */
export function noteBuilt(news) {
  ({ scale, rooms } = news);
  redraw();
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
  const [corner, [across, down]] = plan.frames[storeys.selectedIndex];
  overlay.setAttribute("viewBox", `${corner} ${across} ${down}`);
  const names = rooms.filter(({ storey }) => storey === storeys.selectedIndex).map(({ at, name }) => {
    const text = document.createElementNS("http://www.w3.org/2000/svg", "text");
    text.setAttribute("transform", `translate(${at}) scale(${Math.max(across, down) / 500})`);
    text.textContent = name;
    return text;
  });
  find("#names", SVGGElement).replaceChildren(...names);
  byId("sheet").style.setProperty("--shape", String(across / down));
  drawStrokes();
  if (status) follow(status);
}

/** @param {Stroke} stroke */
function inkOf({ erases, colour }) {
  const paper = [...pictures[storeys.selectedIndex][0].data.slice(0, 3)];
  const pen = paper[1] < 110 ? [255, 255, 255] : [0, 0, 0];
  return `rgb(${erases ? paper : (colour ?? pen)})`;
}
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

/** @type {(event: MouseEvent) => Pair} */
function placeOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM()?.inverse());
  const [[left, top], [across, down]] = plan.frames[storeys.selectedIndex];
  return [short(Math.min(Math.max(x, left), left + across)), short(Math.min(Math.max(y, top), top + down))];
}

/** So that a .hgts can be read by a person. @param {number} number */
const short = (number) => Number(number.toPrecision(5));

/** Asks what to call the room that a point is in. @param {Pair} at */
function name(at) {
  [roomName.value, roomKind.value, naming.returnValue] = ["", "", ""];
  naming.onclose = () => {
    if (naming.returnValue !== "name") return;
    plan.draft.rooms.push({ storey: storeys.selectedIndex, at, name: roomName.value.trim(), kind: roomKind.value });
    onChange();
  };
  naming.showModal();
}

overlay.addEventListener("click", (event) => namer.checked && !zoom.isMoving() && name(placeOf(event)));

overlay.addEventListener("pointerdown", (event) => {
  // A second finger takes back what the first began.
  drawing = undefined;
  drawStrokes();
  if (event.button !== 0 || zoom.isMoving() || namer.checked || plan.draft.strokes.length >= MAX_STROKES) return;
  overlay.setPointerCapture(event.pointerId);
  const [at, storey] = [placeOf(event), storeys.selectedIndex];
  // Until a plan can be built it has no scale, and is taken to be as long as a house.
  const units = scale ?? 1500 / Math.max(...plan.frames[storey][1]);
  drawing = { storey, ends: [at, at], width: short(width.valueAsNumber / units), erases: eraser.checked, colour: pen()?.rgb ?? null };
  drawStrokes();
});
overlay.addEventListener("pointermove", (event) => {
  if (!drawing) return;
  const [[x, y], to] = [drawing.ends[0], placeOf(event)];
  const [across, down, snap] = [Math.abs(to[0] - x), Math.abs(to[1] - y), event.shiftKey ? 0 : SNAP];
  drawing.ends[1] = [across < snap * down ? x : to[0], down < snap * across ? y : to[1]];
  drawStrokes();
});
overlay.addEventListener("pointerup", ({ pointerType }) => {
  if (pointerType === "touch" && String(drawing?.ends[0]) === String(drawing?.ends[1])) drawing = undefined;
  if (!drawing) return drawStrokes();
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


