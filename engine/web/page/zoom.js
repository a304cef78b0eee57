// Zooming and scrolling the plan: by the wheel, by two fingers, or by one with the Move tool.

import { byId, find } from "./dom.js";

/** @import { Pair } from "./protocol.d.ts" */

const MAX_ZOOM = 12;
const [table, sheet, mover] = [byId("table"), byId("sheet"), find("#mover", HTMLInputElement)];
/** @type {Map<number, Pair>} */
const pointers = new Map();
let zoom = 1;
let hasPinched = false;

/** Whether the pointers that are down move the plan, and so draw nothing. */
export const isMoving = () => mover.checked || hasPinched;

/** Zooms by `factor`, and brings what was at the place `from` to the place `to`.
 * @type {(factor: number, from: Pair, to: Pair) => void} */
function move(factor, from, to) {
  const before = sheet.getBoundingClientRect();
  zoom = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
  sheet.style.setProperty("--zoom", String(zoom));
  const after = sheet.getBoundingClientRect();
  const [grown, top] = [after.width / before.width, table.scrollTop];
  const down = after.top + (from[1] - before.top) * grown - to[1];
  table.scrollBy(after.left + (from[0] - before.left) * grown - to[0], down);
  // What the plan cannot scroll, the page does.
  if (pointers.size === 1) find("main", HTMLElement).scrollBy(0, down - (table.scrollTop - top));
}

export const reset = () => sheet.style.setProperty("--zoom", String((zoom = 1)));

/** The middle of the pointers, and how far apart they are. @type {() => [Pair, number]} */
function grip() {
  const [a, b = a] = pointers.values();
  return [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], Math.hypot(a[0] - b[0], a[1] - b[1]) + 1];
}

table.addEventListener("pointerdown", ({ pointerId, clientX, clientY }) => {
  pointers.set(pointerId, [clientX, clientY]);
  hasPinched = pointers.size > 1;
}, true);
addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
  if (!pointers.has(pointerId)) return;
  const [from, before] = grip();
  pointers.set(pointerId, [clientX, clientY]);
  const [to, after] = grip();
  if (isMoving()) move(after / before, from, to);
});
for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
table.addEventListener("wheel", (event) => {
  event.preventDefault();
  const at = /** @type {Pair} */ ([event.clientX, event.clientY]);
  move(1.2 ** (-event.deltaY / (event.deltaMode ? 3 : 100)), at, at);
}, { passive: false });
