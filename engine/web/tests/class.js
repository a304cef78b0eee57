// Firefox, a phone and a desktop window share a level. It needs a display, with xdotool and ImageMagick.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, SITE, fingersOn, launch, settled, visit } from "./harness.js";

/** @import { Page } from "playwright-core" */

const MARKUP = "<img src=x> 李明";
const scratch = mkdtempSync(join(tmpdir(), "halfspace-"));
const env = { ...process.env, HALFSPACE_PASSWORD: "chalk", XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: scratch };
const server = spawn("halfspace-server", ["--level", "lesson-pillars", "--bind", "127.0.0.1:0", "--web", SITE], { env, stdio: ["ignore", "ignore", "pipe"] });
let url = "";
for await (const [line] of on(createInterface(server.stderr), "line")) if ((url = /visitors open (\S+)/.exec(line)?.[1] ?? "")) break;
const desktop = spawn("halfspace", ["--connect", new URL(url).host, "--name", "Ada", "--size", "640x480"], { env, stdio: "ignore" });
const browsers = [await launch(true), await launch(false)];
const [laptop, phone] = [await visit(browsers[0], url, { viewport: { width: 800, height: 500 } }), await visit(browsers[1], url, PHONE)];

after(async () => {
  await Promise.all(browsers.map((browser) => browser.close()));
  [desktop, server].forEach((process) => process.kill());
  rmSync(scratch, { recursive: true });
});

/** @param {string[]} words */
const xdotool = (...words) => execFileSync("xdotool", words, { encoding: "utf8" }).trim();

/** A part of the desktop's window, a byte for each pixel. @param {string} part */
const looks = (part) => execFileSync("import", ["-window", xdotool("search", "--name", "Halfspace: lesson"), "-crop", part, "-depth", "8", "gray:-"]);

/** Does something, and waits until a part of the window shows it. @type {(part: string, act: () => Promise<unknown>) => Promise<void>} */
async function windowShows(part, act) {
  const before = looks(part);
  await act();
  for (let tries = 0; looks(part).filter((value, at) => Math.abs(value - before[at]) > 40).length < 150; tries++) {
    assert.ok(tries < 100, `nothing changes in ${part}`);
    await sleep(200);
  }
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function enter(page, name) {
  await page.fill("#player-name", name);
  await page.keyboard.press("Enter");
  await page.locator("#refusal", { hasText: "password" }).waitFor();
  await page.fill("#password", "chalk");
  await page.keyboard.press("Enter");
  await settled(page, "lesson-pillars");
}

test("they join with the password, and a name that is markup stays text", async () => {
  await enter(laptop.page, MARKUP);
  await enter(phone.page, "هدى");
  for (const { page } of [laptop, phone]) {
    await page.locator("#head-count", { hasText: "3 here" }).waitFor();
    assert.deepEqual((await page.locator("#names-here li").allTextContents()).sort(), [MARKUP, "Ada", "هدى"]);
    assert.equal(await page.locator("#view img").count(), 0);
  }
});

test("each sees the others", async () => {
  const touch = await fingersOn(phone.page);
  /** @type {(page: Page, name: string) => Promise<void>} */
  const sees = (page, name) => page.locator("#tags bdi", { hasText: name }).waitFor();
  // All three start on one spot. Two walk ahead in turn, and then look back.
  await windowShows("300x200+170+140", async () => {
    await touch([60, 400]);
    await touch([60, 370]);
    await sees(laptop.page, "هدى");
    await sleep(500);
    await touch();
  });
  await windowShows("500x300+70+100", async () => {
    await laptop.page.focus("#stage");
    await laptop.page.keyboard.press("KeyW", { delay: 150 });
  });
  for (let swipe = 0; swipe < 4; swipe++) {
    await touch([380, 300]);
    await touch([223, 300]);
    await touch();
  }
  await Promise.all([sees(phone.page, "Ada"), sees(phone.page, MARKUP)]);
  await laptop.page.keyboard.down("ArrowLeft");
  await sees(laptop.page, "Ada");
  await laptop.page.keyboard.up("ArrowLeft");
});

test("each reads the lines that the others type", async () => {
  const chat = "380x150+0+300";
  await windowShows(chat, async () => {
    await laptop.page.keyboard.press("KeyT");
    await laptop.page.waitForSelector("#typed:focus");
    await laptop.page.fill("#typed", "你好 <b>all</b>");
    await laptop.page.keyboard.press("Enter");
  });
  await windowShows(chat, async () => {
    await phone.page.tap("#typed");
    await phone.page.keyboard.insertText("مرحبا بالجميع");
    await phone.page.keyboard.press("Enter");
  });
  xdotool("key", "t", "sleep", "0.5", "type", "--delay", "60", "Welcome");
  xdotool("key", "Return");
  for (const { page, faults } of [laptop, phone]) {
    await page.locator("#lines li", { hasText: "Ada: Welcome" }).waitFor();
    assert.deepEqual((await page.locator("#lines li:not(.notice)").allTextContents()), [`${MARKUP}: 你好 <b>all</b>`, "هدى: مرحبا بالجميع", "Ada: Welcome"]);
    assert.deepEqual(faults, []);
  }
});
