// The page, with keys and a mouse. One visit goes through all of it, as each step must leave the page alive.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { IS_FIREFOX, SITE, drop, launch, placeOf, serve, settled, visit } from "./harness.js";

const scratch = mkdtempSync(join(tmpdir(), "halfspace-"));
const downloads = mkdtempSync(join(scratch, "downloads-"));
const browser = await launch(IS_FIREFOX, downloads);
const site = await serve();
const { page, faults } = await visit(browser, site.url);

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  site.stop();
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const place = () => placeOf(page);
const errors = () => page.locator("#messages .error").allTextContents();

/** @param {boolean} wanted */
const locked = (wanted) => page.waitForFunction((is) => Boolean(document.pointerLockElement) === is, wanted);

/** @type {(id: string, old: string | null) => Promise<unknown>} */
const changed = (id, old) => page.waitForFunction(([at, was]) => document.getElementById(at ?? "")?.textContent !== was, [id, old]);

/** Holds a key until the player has gone 48 units, and gives the way that they went. @param {string} key */
async function walk(key) {
  const [x, y] = await place();
  await page.focus("#stage");
  await page.keyboard.down(key);
  await page.waitForFunction(([x, y]) => {
    const [nowX, nowY] = (document.getElementById("place")?.textContent ?? "").split(" ").map(Number);
    return Math.hypot(nowX - x, nowY - y) > 48;
  }, [x, y]);
  await page.keyboard.up(key);
  const [nowX, nowY] = await place();
  return (Math.atan2(nowY - y, nowX - x) * 180) / Math.PI;
}

/** The share of the view that differs from `earlier`, which is a screenshot too. @param {Buffer} earlier */
async function difference(earlier) {
  return page.evaluate(async (shots) => {
    const [a, b] = await Promise.all(shots.map(async (shot) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(shot), (c) => c.charCodeAt(0))]));
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(160, 90).getContext("2d"));
      context.drawImage(picture, 0, 0, 160, 90);
      return context.getImageData(0, 0, 160, 90).data;
    }));
    return a.filter((value, at) => at % 4 === 1 && Math.abs(value - b[at]) > 12).length / (160 * 90);
  }, [earlier, await view()].map((shot) => shot.toString("base64")));
}
const view = () => page.locator("#stage").screenshot({ caret: "initial" });

/** Waits for a frame whose difference from `earlier` passes `check`, and gives that difference.
 * @type {(earlier: Buffer, check: (share: number) => boolean) => Promise<number>} */
async function differs(earlier, check) {
  const shares = [];
  while (shares.length < 20) {
    shares.unshift(await difference(earlier));
    if (check(shares[0])) return shares[0];
  }
  assert.fail(`none of ${shares} passes ${check}`);
}

/** Clicks a button that saves, and gives the path of the file. @param {string} format */
async function save(format) {
  if (IS_FIREFOX) {
    // It tells of no download that a script has begun, so its folder is watched.
    await page.click(`#save-${format}`);
    for (let tries = 0; tries < 600; tries++) {
      await page.waitForTimeout(100);
      const [name, ...others] = readdirSync(downloads);
      if (!name || others.length || name.endsWith(".part") || !statSync(join(downloads, name), { throwIfNoEntry: false })?.size) continue;
      renameSync(join(downloads, name), join(scratch, name));
      return join(scratch, name);
    }
    assert.fail(`no ${format} is saved`);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#save-${format}`)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Types over what a field holds. @type {(field: import("playwright-core").Locator, text: string) => Promise<void>} */
async function type(field, text) {
  await page.bringToFront();
  await field.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Drags across the plan. Its places are from 0 to 1. @type {(from: number[], to: number[]) => Promise<void>} */
async function drag(from, to) {
  const { x, y, width, height } = (await page.locator("#overlay").boundingBox()) ?? assert.fail("no plan");
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 3 });
  await page.mouse.up();
  await settled(page);
}

test("the built-in level is played with the pointer locked", async () => {
  await settled(page, "courtyard");
  await page.mouse.click(640, 400);
  await locked(true);
  const [before, text] = [await view(), await page.textContent("#place")];
  await page.evaluate(() => dispatchEvent(new MouseEvent("mousemove", { movementX: 300 })));
  await changed("place", text);
  await differs(before, (share) => share > 0.3);
  await walk("KeyS");
});

test("playing needs under 2.5 MB of WebAssembly, and the reader of plans is not fetched", async () => {
  assert.ok(statSync(join(SITE, "halfspace.wasm.gz")).size < 2.5e6);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name.split("/").at(-1)));
  assert.ok(fetched.includes("courtyard.bsp") && !fetched.includes("plans.wasm"), `${fetched}`);
});

test("the explorer frees the pointer, and steps through the build", async () => {
  await page.keyboard.press("F4");
  await locked(false);
  await changed("caption", "");
  /** Presses a key, and gives the caption that follows. @param {string} key */
  const press = async (key) => {
    const before = await page.textContent("#caption");
    await page.keyboard.press(key);
    await changed("caption", before);
    return page.textContent("#caption");
  };
  await press("Digit2");
  await page.waitForFunction(() => /brushes/.test(document.getElementById("caption")?.textContent ?? ""));
  const [before, steps] = [await view(), [await press("ArrowRight"), await press("ArrowRight"), await press("ArrowRight")]];
  assert.equal(new Set(steps).size, 3);
  await differs(before, (share) => share > 0.02);
  assert.equal(await press("ArrowLeft"), steps[1]);
  assert.equal(await press("F4"), "");
  await page.evaluate(() => document.exitPointerLock());
  await locked(false);
});

test("a dropped plan is compiled behind a progress bar", async () => {
  await page.evaluate(() => {
    const bar = /** @type {HTMLProgressElement} */ (document.getElementById("done"));
    const note = () => (bar.dataset.seen = `${bar.dataset.seen ?? ""} ${bar.value}`);
    new MutationObserver(note).observe(bar, { attributeFilter: ["value"] });
  });
  await drop(page, "maps/villa.png", "maps/villa.hgts");
  await settled(page, "villa.png");
  const seen = ((await page.getAttribute("#done", "data-seen")) ?? "").split(" ").map(Number).filter(Boolean);
  assert.ok(new Set(seen).size > 5, `the bar moved: ${seen}`);
  assert.deepEqual(seen, seen.toSorted((a, b) => a - b));
  assert.equal(await page.inputValue('[data-colour="224|32|32"] .height'), "32");
});

test("untouched, the plan gives the map that bspc gives", async () => {
  const native = join(scratch, "native.map");
  execFileSync("bspc", ["plan", "maps/villa.png", "-o", native], { stdio: "ignore" });
  assert.equal(readFileSync(await save("map"), "utf8"), readFileSync(native, "utf8"));
});

test("a wall that is drawn appears, and goes when it is erased", async () => {
  await page.focus("#pen");
  const [before, from, to] = [await view(), [0.56, 0.68], [0.56, 0.88]];
  await drag(from, to);
  const withWall = await differs(before, (share) => share > 0.04);
  await page.check("#eraser");
  await drag(from, to);
  await differs(before, (share) => share < withWall / 2);
  assert.deepEqual(await errors(), []);
});

test("the plan is walked, and a change leaves the player where they are", async () => {
  const [x, y, , yaw] = await place();
  assert.ok(Math.abs((await walk("KeyW")) - yaw) < 5, "the player goes where they look");
  // A key may have taken the pointer, which Esc would give back.
  await page.evaluate(() => document.exitPointerLock());
  await locked(false);
  const before = await view();
  await page.check("#open-sky");
  await settled(page);
  await differs(before, (share) => share > 0.1);
  const [nowX, nowY] = await place();
  assert.ok(Math.hypot(nowX - x, nowY - y) > 48);
});

test("work on a plan outlasts the visit, and bspc makes the same map of its file", async () => {
  await page.check("#namer");
  await page.click("#overlay", { position: { x: 90, y: 90 } });
  await page.fill("#room-name", "Library <b>");
  await page.keyboard.press("Enter");
  await page.locator("#names text", { hasText: "Library <b>" }).waitFor();
  // A field that is wrong does not hold up the next.
  await type(page.locator("#threshold"), "7");
  await type(page.locator("#wall-height"), "144");
  await settled(page);
  const map = readFileSync(await save("map"), "utf8");
  assert.match(readFileSync(await save("hgts"), "utf8"), /^ceiling 144$/m);
  copyFileSync("maps/villa.png", join(scratch, "villa.png"));
  execFileSync("bspc", ["plan", join(scratch, "villa.png"), "-o", join(scratch, "native.map")], { stdio: "ignore" });
  assert.equal(readFileSync(join(scratch, "native.map"), "utf8"), map);

  await page.reload();
  await settled(page, "villa.png");
  assert.equal(readFileSync(await save("map"), "utf8"), map);
  await page.selectOption("#levels", "lesson-pillars");
  await settled(page, "lesson-pillars");
  await drop(page, "maps/villa.png");
  await settled(page, "villa.png");
  assert.equal(readFileSync(await save("map"), "utf8"), map);
});

test("the level is saved as a site, which any server can hand out", async (context) => {
  const folder = join(scratch, "site");
  execFileSync("unzip", ["-q", await save("site"), "-d", folder]);
  const server = createServer(({ url = "" }, reply) => {
    const path = join(folder, url.replace(/^\/class\//, "") || "index.html");
    const kind = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", html: "text/html" }[path.split(".").at(-1) ?? ""];
    reply.writeHead(existsSync(path) ? 200 : 404, { "content-type": kind ?? "application/octet-stream" });
    reply.end(existsSync(path) ? readFileSync(path) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const visitor = await visit(browser, `http://127.0.0.1:${port}/class/`);
  context.after(() => visitor.page.close().then(() => server.close().closeAllConnections()));
  await settled(visitor.page, "villa.bsp");
  assert.deepEqual([visitor.faults, await visitor.page.isVisible("#open")], [[], false]);
});

test("a height and a texture are set, and saved in all three files", async () => {
  const row = page.locator('[data-colour="224|32|32"]');
  await type(row.locator(".height"), "40");
  await row.locator(".texture").click();
  await page.click('#swatches button[value="mosaic"]');
  await settled(page);
  assert.match(readFileSync(await save("hgts"), "utf8"), /^224\|32\|32 +40 wall texture=mosaic$/m);
  assert.match(readFileSync(await save("map"), "utf8"), / 40 \) mosaic /);
  const level = await save("bsp");
  execFileSync("bspc", ["check", level]);
  await page.setInputFiles("#picker", level);
  await settled(page, "villa.bsp");
  assert.equal(await page.isVisible("#studio"), false);
});

test("a bad file gets a message, as text, and the level plays on", async () => {
  const level = readFileSync(join(scratch, "villa.bsp"));
  /** @type {[string, string | Buffer][]} */
  const files = [
    ["<img src=x>.map", '{ "classname" "worldspawn" { <script>alert(1)</script>'],
    ["cut.bsp", level.subarray(0, 4000)],
    ["notes.txt", "Dear diary"],
    ["empty.wad", ""],
    ["blank.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="#fff"/></svg>'],
    ["cut.png", readFileSync("maps/villa.png").subarray(0, 200)],
  ];
  for (const file of files) {
    await drop(page, file);
    await page.locator("#messages .error", { hasText: file[0] }).waitFor();
    assert.equal(await page.locator("#messages li *").count(), 0);
    assert.match(await page.title(), /^villa\.bsp /);
  }
  await page.click("#dismiss");
  await walk("KeyW");
});

test("another compiler's map is dropped with its WAD", { skip: !process.env.HALFSPACE_CORPUS }, async () => {
  const quake = join(process.env.HALFSPACE_CORPUS ?? "", "quake");
  await drop(page, join(quake, "e1m1.map"), join(quake, "gfx/base.wad"));
  await settled(page, "e1m1.map");
  assert.doesNotMatch((await page.textContent("#messages")) ?? "", /not found|error/);
  await walk("KeyW");
});
