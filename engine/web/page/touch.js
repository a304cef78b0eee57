// Fingers on the view. In play the left thumb walks and the right one looks; in the menu and the
// explorer a finger is the pointer.

import { byId } from "./dom.js";

/** @import { Mode, Order, Pair } from "./protocol.d.ts" */

/** In CSS pixels: how far a thumb goes for full speed, how far a tap may stray, and a row of the menu. */
const [STICK, SLACK, ROW] = [48, 10, 30];
/** A thumb has less room than a mouse. */
const LOOK = 2.6;

/** @typedef {{ from: Pair, at: Pair, walks: boolean, hasMoved: boolean }} Finger */
/** @type {Map<number, Finger>} */
const fingers = new Map();

export const isInUse = () => document.body.classList.contains("touch");

/** @type {(stage: HTMLElement, post: (order: Order) => void, mode: () => Mode) => void} */
export function listen(stage, post, mode) {
  const stick = byId("stick");
  /** @param {Pair} at */
  const point = ([x, y]) => post({ kind: "point", x: x / stage.clientWidth, y: y / stage.clientHeight });
  /** @param {boolean} down */
  const click = (down) => post({ kind: "key", code: "Mouse0", down });
  /** @type {(event: PointerEvent) => Pair} */
  const placeOf = ({ clientX, clientY }) => [clientX - stage.getBoundingClientRect().left, clientY - stage.getBoundingClientRect().top];
  const span = () => {
    const [a, b] = [...fingers.values()].map(({ at }) => at);
    return Math.hypot(a[0] - b[0], a[1] - b[1]) + 1;
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch" || event.target instanceof HTMLButtonElement) return;
    stage.focus({ preventScroll: true });
    post({ kind: "focus" });
    const [at, isPlaying] = [placeOf(event), mode() === "walking" || mode() === "fighting"];
    const walks = isPlaying && at[0] < stage.clientWidth * 0.45 && stick.hidden === true;
    fingers.set(event.pointerId, { from: at, at, walks, hasMoved: false });
    if (walks) {
      Object.assign(stick.style, { left: `${at[0]}px`, top: `${at[1]}px` });
      stick.hidden = false;
    }
    if (mode() !== "exploring") return;
    if (fingers.size > 1) return post({ kind: "blur" });
    point(at);
    click(true);
  });

  stage.addEventListener("pointermove", (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    const [before, at, spanBefore] = [finger.at, placeOf(event), fingers.size > 1 ? span() : 0];
    const [x, y] = [at[0] - finger.from[0], at[1] - finger.from[1]];
    finger.at = at;
    finger.hasMoved ||= Math.hypot(x, y) > SLACK;
    if (finger.walks) {
      const reach = Math.max(STICK, Math.hypot(x, y));
      stick.style.setProperty("--lean", `${(x / reach) * STICK}px ${(y / reach) * STICK}px`);
      post({ kind: "stick", x: x / reach, y: -y / reach });
    } else if (mode() === "exploring") {
      if (spanBefore) post({ kind: "wheel", notches: Math.log(span() / spanBefore) / Math.log(1.2) });
      else if (finger.hasMoved) point(at);
    } else if (mode() === "menu") {
      const rows = Math.trunc(y / ROW) - Math.trunc((before[1] - finger.from[1]) / ROW);
      for (let row = 0; row < Math.abs(rows); row++) post({ kind: "wheel", notches: Math.sign(rows) });
    } else {
      post({ kind: "look", x: (at[0] - before[0]) * LOOK, y: (at[1] - before[1]) * LOOK });
    }
  });

  /** @param {PointerEvent} event */
  function lift({ pointerId, type }) {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    fingers.delete(pointerId);
    if (finger.walks) {
      stick.hidden = true;
      stick.style.removeProperty("--lean");
      post({ kind: "stick", x: 0, y: 0 });
    } else if (mode() === "menu" && !finger.hasMoved && type === "pointerup") {
      point(finger.at);
      click(true);
    }
    if (mode() === "menu" || mode() === "exploring") click(false);
  }
  stage.addEventListener("pointerup", lift);
  stage.addEventListener("pointercancel", lift);
  // Otherwise a tap is told again as a mouse's click, and a swipe from the edge goes Back.
  stage.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

  for (const button of byId("pad").querySelectorAll("button")) {
    const { control } = button.dataset;
    /** @param {boolean} down */
    const work = (down) => post(control ? { kind: "touch", control, down } : { kind: "key", code: "Escape", down });
    button.onpointerdown = () => work(true);
    button.onpointerup = button.onpointercancel = () => work(false);
  }
}

document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
addEventListener("pointerdown", ({ pointerType }) => document.body.classList.toggle("touch", pointerType === "touch"), true);
