// The handout of `bspc explain`, straight from its folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, visit } from "./harness.js";

const [scratch, browser] = [mkdtempSync(join(tmpdir(), "halfspace-")), await launch()];
after(() => browser.close().then(() => rmSync(scratch, { recursive: true })));

/** @param {string} level */
function handout(level) {
  execFileSync("bspc", ["explain", level, "-o", join(scratch, level)], { stdio: "ignore" });
  return pathToFileURL(join(scratch, level, "index.html")).href;
}

test("the handout steps forward and back, with no server", async () => {
  const { page, faults } = await visit(browser, handout("lesson-rooms"));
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

/** In the page: goes through the steps, and lists the text that is under `least` pixels or leaves its box.
 * @param {number} least */
function faultsOfText(least) {
  const faults = new Set();
  for (let step = Number(document.getElementById("step-count")?.textContent); step > 0; step--) {
    const texts = document.createTreeWalker(/** @type {Node} */ (document.getElementById("stage")), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const [text, range] = [texts.currentNode, document.createRange()];
      range.selectNode(text);
      const [element, place] = [/** @type {Element} */ (text.parentElement), range.getBoundingClientRect()];
      if (!text.textContent?.trim() || !place.width) continue;
      const size = parseFloat(getComputedStyle(element).fontSize) * (element instanceof SVGTextElement ? Number(element.getScreenCTM()?.a) : 1);
      const box = /** @type {Element} */ (element.closest("main > div, h1, #stage")).getBoundingClientRect();
      const beyond = Math.max(box.left - place.left, box.top - place.top, place.right - Math.min(box.right, innerWidth), place.bottom - box.bottom);
      if (size < least || beyond > 2) faults.add(`${text.textContent}: ${size.toFixed(1)} px, ${beyond.toFixed()} beyond`);
    }
    if (Number(document.querySelector("#tree svg")?.getBoundingClientRect().height) < 150) faults.add("the tree is squashed");
    document.getElementById("next")?.click();
  }
  return [...faults];
}

test("on a projector and on a phone either way up, no text is small or cut off", async () => {
  for (const url of ["lesson-corner", "lesson-pillars", "lesson-rooms"].map(handout)) {
    for (const [width, height, least] of [[1280, 720, 18], [390, 720, 12], [844, 390, 12]]) {
      const { page } = await visit(browser, url, { viewport: { width, height } });
      assert.deepEqual(await page.evaluate(faultsOfText, least), [], `${url} at ${width}x${height}`);
      await page.close();
    }
  }
});
