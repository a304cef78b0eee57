// The view: its size, the keys and the pointer going in, and sound coming out.

import { byId } from "./dom.js";
import * as touch from "./touch.js";

/** @import { Engine } from "./engine.js" */
/** @import { Mode, NewsOf, Order } from "./protocol.d.ts" */

/** One thread draws, so a larger frame is drawn at this many pixels and enlarged. */
const MAX_PIXELS = 1920 * 1080;
/** Sound is queued this many seconds ahead, to ride out a slow frame. */
const LEAD = 0.07;
/** In CSS pixels: a row of the menu is then large enough for a finger. */
const TOUCH_TEXT = 20;

const stage = byId("stage");
/** @type {Engine | undefined} */
let engine;
/** @type {Mode} */
export let mode = "menu";
let wantsMouse = false;
/** @type {AudioContext | undefined} */
let audio;
let soundEnds = 0;

const isLocked = () => document.pointerLockElement === stage;

const density = () => Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (stage.clientWidth * stage.clientHeight)));

function resize() {
  const [width, height] = [stage.clientWidth, stage.clientHeight].map((side) => Math.max(1, Math.round(side * density())));
  engine?.post({ kind: "size", width, height });
  engine?.post(textSize());
}

/** @type {() => Order} */
export function textSize() {
  const text = touch.isInUse() ? Math.min(TOUCH_TEXT, stage.clientWidth / 20) : 0;
  return { kind: "textSize", pixels: Math.round(text * density()) };
}

/** Gives the view and the controls to an engine. @param {Engine} next */
export function show(next) {
  engine = next;
  stage.prepend(next.canvas);
  resize();
}

export const focus = () => stage.focus({ preventScroll: true });

/** A browser may refuse, as it does just after Esc. The invitation to click then stays up. */
function lock() {
  Promise.resolve(stage.requestPointerLock()).catch(() => {});
}

function invite() {
  byId("invitation").hidden = !wantsMouse || isLocked();
}

/** @param {NewsOf<"status">} status @param {boolean} isFirst */
export function follow(status, isFirst) {
  const { eye, yaw, caption } = status;
  const mouse = status.mode === "walking" || status.mode === "fighting";
  if (mouse && (isFirst || !wantsMouse) && !isLocked() && (isFirst || !touch.isInUse())) {
    // A fight waits until the player has the pointer, or presses a key.
    if (status.mode === "fighting") engine?.post({ kind: "blur" });
    if (!isFirst && document.activeElement === stage) lock();
  }
  if (!mouse && isLocked()) document.exitPointerLock();
  [wantsMouse, mode] = [mouse, status.mode];
  document.body.dataset.mode = mode;
  invite();
  if (byId("caption").textContent !== caption) byId("caption").textContent = caption;
  byId("place").textContent = `${eye.join(" ")} · ${yaw}°`;
}

/** @param {NewsOf<"sound">} sound */
export function play({ rate, bytes }) {
  if (!navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext({ sampleRate: rate });
  if (audio.state === "suspended") audio.resume().catch(() => {});
  if (soundEnds > audio.currentTime + 3 * LEAD) return;
  if (soundEnds < audio.currentTime) soundEnds = audio.currentTime + LEAD;
  const samples = new Float32Array(bytes);
  const buffer = audio.createBuffer(2, samples.length / 2, rate);
  for (const side of [0, 1]) buffer.copyToChannel(samples.filter((_, at) => at % 2 === side), side);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start(soundEnds);
  soundEnds += buffer.duration;
}

export function toggleFullScreen() {
  (document.fullscreenElement ? document.exitFullscreen() : byId("view").requestFullscreen()).catch(() => {});
  focus();
}

/** @type {(code: string, down: boolean) => void} */
const key = (code, down) => engine?.post({ kind: "key", code, down });

/** @param {MouseEvent} event */
function point({ clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  engine?.post({ kind: "point", x: (clientX - left) / width, y: (clientY - top) / height });
}

stage.addEventListener("keydown", (event) => {
  const isBrowsers = event.metaKey || /^F1[12]$/.test(event.code) || (event.shiftKey && event.code === "Tab");
  if (isBrowsers || (event.ctrlKey && !isLocked() && /^[rlt0=+-]$/i.test(event.key))) return;
  event.preventDefault();
  key(event.code, true);
  if ([...event.key].length === 1 && event.ctrlKey === event.altKey) engine?.post({ kind: "text", letter: event.key });
});
stage.addEventListener("keyup", (event) => key(event.code, false));
stage.addEventListener("blur", () => engine?.post({ kind: "blur" }));
stage.addEventListener("contextmenu", (event) => event.preventDefault());
stage.addEventListener("mousedown", (event) => {
  event.preventDefault();
  focus();
  if (!isLocked() && wantsMouse) return lock();
  if (!isLocked()) point(event);
  key(`Mouse${event.button}`, true);
});
addEventListener("mouseup", (event) => key(`Mouse${event.button}`, false));
addEventListener("mousemove", (event) => {
  if (isLocked()) engine?.post({ kind: "look", x: event.movementX, y: event.movementY });
  else if (event.target === engine?.canvas || (event.buttons && document.activeElement === stage)) point(event);
});
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  engine?.post({ kind: "wheel", notches: -event.deltaY / (event.deltaMode ? 3 : 100) });
}, { passive: false });
document.addEventListener("pointerlockchange", () => {
  invite();
  if (isLocked()) engine?.post({ kind: "focus" });
  if (document.activeElement instanceof HTMLInputElement) return;
  // The browser keeps to itself the Esc that frees the pointer. Beside a plan, that is all it does.
  if (!isLocked() && wantsMouse && byId("studio").hidden) [true, false].forEach((down) => key("Escape", down));
});
stage.addEventListener("touchstart", () => byId("invitation").classList.add("heeded"), { passive: true });
touch.listen(stage, (order) => engine?.post(order), () => mode);
new ResizeObserver(resize).observe(stage);
