// The page on a phone, by touch alone. Only Chromium can be given fingers.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, fingersOn, launch, placeOf, serve, settled, visit } from "./harness.js";

const [browser, site] = [await launch(false), await serve()];
const { page, faults } = await visit(browser, `${site.url}?level=lesson-rooms`, PHONE);
const touch = await fingersOn(page);
after(() => browser.close().then(site.stop));

/** Waits until one of the eye's four numbers is `by` from what it was. @type {(from: number[], index: number, by: number) => Promise<unknown>} */
const moved = (from, index, by) => page.waitForFunction(([was, index, by]) => {
  return Math.abs(Number(document.getElementById("place")?.textContent?.match(/-?\d+/g)?.[index]) - was) > by;
}, [from[index], index, by]);

for (const [width, height] of [[390, 720], [844, 390]]) {
  test(`at ${width}x${height} one walks, looks, jumps and works the menu`, async () => {
    await settled(page, "lesson-rooms");
    await page.setViewportSize({ width, height });
    await page.reload();
    await settled(page, "lesson-rooms");
    const start = await placeOf(page);
    await touch([60, 250]);
    await touch([60, 190]);
    await Promise.any([moved(start, 0, 30), moved(start, 1, 30)]);
    await touch([60, 190], [width - 60, 150]);
    await touch([60, 190], [width - 160, 150]);
    await moved(start, 3, 10);
    await touch();
    await Promise.all([moved(await placeOf(page), 2, 10), page.tap('[data-control="jump"]')]);
    await page.tap("#pad-menu");
    await page.waitForSelector('[data-mode="menu"]');
    // The first row, Resume, is somewhere down the middle.
    for (let y = 60; y < height && (await page.getAttribute("body", "data-mode")) === "menu"; y += 14) {
      await page.touchscreen.tap(width / 2, y);
      await page.waitForTimeout(100);
    }
    await page.waitForSelector('[data-mode="walking"]');
    assert.deepEqual(faults, []);
  });
}

test("the plan is zoomed and scrolled with no stray wall, and then drawn on", async () => {
  await page.setViewportSize(PHONE.viewport);
  await page.tap("#sample");
  await settled(page, "villa.png");
  const box = async () => (await page.locator("#sheet").boundingBox()) ?? assert.fail("no plan");
  const swipe = async (/** @type {number[][][]} */ ...steps) => {
    for (const fingers of [...steps, []]) await touch(...fingers).then(() => page.waitForTimeout(150));
    // A tap straight after a swipe only stops it.
    await page.waitForTimeout(600);
  };
  const before = await box();
  const y = before.y + before.height / 2;
  await page.tap("#pen");
  await swipe([[170, y]], [[160, y]], [[160, y], [220, y]], [[100, y], [280, y]]);
  const zoomed = await box();
  assert.ok(zoomed.width > 2 * before.width);
  await page.tap("#mover");
  await swipe([[200, y]], [[140, y]]);
  assert.ok((await box()).x < zoomed.x - 40);
  assert.equal(await page.locator("#strokes path").count(), 0);
  await page.tap("#pen");
  await swipe([[200, y]], [[140, y]]);
  assert.equal(await page.locator("#strokes path").count(), 1);
});
