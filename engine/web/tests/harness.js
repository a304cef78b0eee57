// The real server and a real browser, for the checks and the benchmark.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** The tests run in Firefox with `BROWSER=firefox`. */
export const IS_FIREFOX = process.env.BROWSER === "firefox";

/** @param {string[]} names */
function onPath(...names) {
  const places = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return places.find((place) => existsSync(place)) ?? assert.fail(`there is no ${names[0]} on PATH`);
}

/** @param {string} [downloadsPath] */
export function launch(isFirefox = IS_FIREFOX, downloadsPath = undefined) {
  // The channel drives an ordinary Firefox, by WebDriver BiDi.
  if (isFirefox) return firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr", "firefox"), downloadsPath });
  const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, downloadsPath, args: ["--disable-gpu", "--disable-quic"] });
}

/** What `cargo web` has built. */
export const SITE = join(process.env.CARGO_TARGET_DIR ?? "target", "site");

/** Serves the folder that `cargo web` has built, on a free port. */
export async function serve() {
  const server = spawn("cargo", ["web", "--no-build", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit").then(() => [""]);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) throw new Error("`cargo web` did not start");
  return { url, stop: () => void server.kill() };
}

/**
 * Opens `url`. `faults` gathers console errors, and requests for anything that is not beside it.
 * @type {(browser: Browser, url: string, device?: BrowserContextOptions) => Promise<{ page: Page, faults: string[] }>}
 */
export async function visit(browser, url, device = { viewport: { width: 1100, height: 660 } }) {
  const page = await browser.newPage(device);
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 90_000));
  /** @type {string[]} */
  const faults = [];
  const home = new URL(".", url).href;
  // For a screenshot in Firefox, Playwright adds a style element, which the page's policy refuses.
  const note = (/** @type {string} */ text) => (IS_FIREFOX && text.includes("(style-src-elem)")) || faults.push(text);
  page.on("console", (message) => message.type() === "error" && note(message.text()));
  page.on("pageerror", (error) => note(String(error)));
  page.on("requestfailed", (request) => faults.push(`failed: ${request.url()}`));
  page.on("request", (request) => {
    if (![home, "blob:", "data:"].some((start) => request.url().startsWith(start))) faults.push(`fetched: ${request.url()}`);
  });
  await page.goto(url);
  return { page, faults };
}

/**
 * Drops files on the page. Each is a path, or a name and its contents.
 * @type {(page: Page, ...files: (string | [string, string | Buffer])[]) => Promise<void>}
 */
export async function drop(page, ...files) {
  const named = files.map((file) => (typeof file === "string" ? /** @type {const} */ ([basename(file), readFileSync(file)]) : file));
  await page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of encoded) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, named.map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]));
}

/** Waits until the page has nothing in hand, and is showing `level` if that is given.
 * @type {(page: Page, level?: string) => Promise<void>} */
export async function settled(page, level) {
  await page.waitForFunction((name) => {
    const isIdle = document.querySelector("#busy[hidden]") && document.querySelector("#place:not(:empty)");
    return isIdle && (!name || document.title.startsWith(`${name} `) || document.querySelector("#messages .error"));
  }, level);
}

/** The eye's x, y, z and yaw. @param {Page} page */
export const placeOf = async (page) => ((await page.textContent("#place"))?.match(/-?\d+/g) ?? []).map(Number);

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** Fingers on a page in Chromium. Each call says where all of them now are; with none, they lift.
 * @param {Page} page */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  let count = 0;
  return (/** @type {number[][]} */ ...places) => {
    const type = !places.length ? "touchEnd" : places.length > count ? "touchStart" : "touchMove";
    count = places.length;
    return session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
  };
}
