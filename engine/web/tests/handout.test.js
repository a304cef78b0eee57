// The handout of `bspc explain`, in Chromium, straight from its folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, visit } from "./harness.js";

test("the handout steps forward and back, with no server", async (context) => {
  const [folder, browser] = [mkdtempSync(join(tmpdir(), "halfspace-")), await launch()];
  context.after(() => browser.close().then(() => rmSync(folder, { recursive: true })));
  execFileSync("bspc", ["explain", "maps/lesson-rooms.map", "-o", folder], { stdio: "ignore" });
  const { page, faults } = await visit(browser, pathToFileURL(join(folder, "index.html")).href);
  const shown = () => Promise.all(["#step-number", "#caption", "#figure", "#tree"].map((id) => page.innerHTML(id)));

  const count = Number(await page.textContent("#step-count"));
  assert.ok(count > 8, `${count} steps`);
  const steps = [await shown()];
  while (steps.length < count) {
    await page.click("#next");
    steps.push(await shown());
  }
  steps.forEach(([number, caption, figure], at) => {
    assert.equal(Number(number), at + 1);
    assert.match(caption, /\w.*\.$/s);
    assert.match(figure, /<svg/);
    assert.notDeepEqual(steps[at].slice(1), steps[at - 1]?.slice(1));
  });
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shown(), steps[count - 2]);
  await page.keyboard.press("Home");
  assert.deepEqual(await shown(), steps[0]);
  assert.deepEqual(faults, []);
});
