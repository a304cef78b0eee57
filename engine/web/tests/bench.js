// A frame in Chromium against a native one on one thread, turn about, by the method of
// `halfspace bench`. Usage: node engine/web/tests/bench.js LEVEL.bsp [TURNS]

import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { drop, launch, serve, settled, visit } from "./harness.js";

/** @typedef {{ mean: number, p99: number, converting: number, frames: number }} Timing */

const [level, turns = "5"] = process.argv.slice(2);
if (!level || !(Number(turns) >= 1)) {
  console.error("usage: node engine/web/tests/bench.js LEVEL.bsp [TURNS], with `halfspace` on PATH");
  process.exit(2);
}

/** @type {(simd: string) => Timing & { simd: string }} */
function native(simd) {
  const args = ["bench", level, "--size", "1280x720", "--threads", "1", "--simd", simd, "--json"];
  const report = JSON.parse(execFileSync("halfspace", args, { encoding: "utf8" }));
  return { mean: report.ms_per_frame, p99: report.p99_ms, converting: 0, frames: report.frames, simd: report.simd };
}

/** In a page of its own, which is closed again so that it takes nothing from the native run.
 * @type {(browser: import("playwright-core").Browser, url: string) => Promise<Timing>} */
async function inBrowser(browser, url) {
  const { page, faults } = await visit(browser, url);
  await settled(page);
  await drop(page, level);
  await settled(page, basename(level));
  faults.push(...(await page.locator("#messages .error").allTextContents()));
  if (faults.length) throw new Error(faults.join("\n"));
  await page.click("#measure");
  const timing = JSON.parse((await page.locator("#timing[data-timing]").getAttribute("data-timing")) ?? "");
  await page.close();
  return timing;
}

/** @type {<T extends Timing>(timings: T[]) => T} */
const best = (timings) => timings.reduce((a, b) => (a.mean <= b.mean ? a : b));

const browser = await launch();
const site = await serve();
try {
  const runs = [];
  for (let turn = 0; turn < Number(turns); turn++) {
    runs.push({ fastest: native("auto"), baseline: native("baseline"), wasm: await inBrowser(browser, site.url) });
  }
  const [fastest, baseline] = [best(runs.map((run) => run.fastest)), best(runs.map((run) => run.baseline))];
  const wasm = best(runs.map((run) => run.wasm));
  if (wasm.frames !== fastest.frames) throw new Error("the two did not draw the same frames");
  console.log(`${basename(level)}, ${wasm.frames} frames of 1280x720, one thread, the best of ${turns} turns\n`);
  console.log("| drawn by | ms | p99, ms | ÷ native |\n| --- | ---: | ---: | ---: |");
  /** @type {(name: string, timing: Timing) => void} */
  const row = (name, { mean, p99 }) => console.log(`| ${name} | ${mean.toFixed(3)} | ${p99.toFixed(2)} | ${(mean / fastest.mean).toFixed(2)} |`);
  row(`native, ${fastest.simd}`, fastest);
  row("native, baseline", baseline);
  row(`Chromium ${browser.version()}`, wasm);
  row("the same, and turned to RGBA", { ...wasm, mean: wasm.mean + wasm.converting, p99: wasm.p99 + wasm.converting });
} finally {
  site.stop();
  await browser.close();
}
