// The page: which files it has, which engine is on show, and what that engine's news means.

import { byId, download, find, store } from "./dom.js";
import { Engine, fetchOwn, prepare } from "./engine.js";
import { MAX_BYTES, onFiles } from "./files.js";
import * as keeper from "./keeper.js";
import { complain, offerToMend, progress, tell } from "./report.js";
import * as sheet from "./sheet.js";
import * as stage from "./stage.js";
import * as studio from "./studio.js";
import * as together from "./together.js";

/** @import { Draft, Format, Kept, News, NewsOf, Order } from "./protocol.d.ts" */
/** @import { Named } from "./files.js" */

const FORMATS = /** @type {Format[]} */ (["map", "hgts", "bsp", "site"]);
const levels = find("#levels", HTMLSelectElement);

/** @type {Kept[]} */
let files = [];
let batches = 0;
/** What the user has made of each plan, by its name. @type {Map<string, Draft>} */
const drafts = new Map();
/** The plans with changes that the browser has yet to keep, or has refused to. @type {Set<string>} */
const unkept = new Set();

/** The engine on show. @type {Engine | undefined} */
let live;
/** The one that is loading the next level. @type {Engine | undefined} */
let pending;
/** The level on show. @type {string | null} */
let level = null;
/** The orders that the live engine has yet to finish. @type {Order[]} */
let chores = [];
let hasStatus = false;
/** Counts the levels that have been asked for, so that a slow one does not overtake a later one. */
let requests = 0;
/** The site has one level, and no tools. */
const isVisit = () => document.body.classList.contains("visit");

/** @param {Engine} engine */
function setUp(engine) {
  engine.post({ kind: "settings", blob: new Blob([store.get("settings") ?? ""]) });
  engine.post(stage.textSize());
}

/** @param {unknown} cause */
function cannotStart(cause) {
  abandon();
  complain(`the engine cannot start: ${cause}\n  help: it needs its files from the server, and a browser with WebAssembly SIMD`);
}

/** Loads a level in a new engine. The one on show plays on until that is ready, or if it fails.
 * When the user is `mending` a plan, it takes over even if the plan cannot be built.
 * @type {(wanted: string | null, fresh?: Kept[], mending?: boolean, program?: string) => Promise<void>} */
async function open(wanted, fresh = [], mending = false, program = undefined) {
  progress(program ? "Fetching the reader of plans" : "Starting the engine");
  const request = ++requests;
  const module = await prepare(program).catch(cannotStart);
  if (!module || request !== requests) return;
  pending?.stop();
  const all = [...files.filter((old) => !fresh.some(({ name }) => name === old.name)), ...fresh];
  /** News of a plan, which waits until the engine is on show. @type {News[]} */
  const held = [];
  /** @type {Order} */
  const order = { kind: "open", level: wanted, fresh: fresh[0]?.batch ?? null, drafts: Object.fromEntries(drafts), alone: isVisit() };
  const engine = (pending = new Engine(module, all, (news) => {
    if (news.kind === "needsPlans") return void open(wanted, fresh, mending, "plans.wasm");
    if (news.kind === "fetch") {
      progress(`Fetching ${news.name}`);
      return void fetchOwn(news.name).then((blob) => [{ kind: /** @type {const} */ ("fetched"), blob }, order].forEach((it) => engine.post(it)), cannotStart);
    }
    if (engine === pending && news.kind === "opened" && (news.isBuilt || mending)) {
      files = all;
      promote(engine, news.level);
      held.splice(0).forEach((early) => hear(engine, early));
    }
    if (engine === live || ["progress", "finished", "fault"].includes(news.kind)) hear(engine, news);
    else held.push(news);
    if (news.kind === "finished" && held.length) offerToMend(() => open(wanted, fresh, true));
  }));
  setUp(engine);
  engine.post(order);
}

/** Joins the relay that serves the page. @param {NewsOf<"refused">} [refusal] */
async function join(refusal) {
  progress();
  const [who, module] = await Promise.all([together.introduce(refusal), prepare()]);
  const engine = (pending = new Engine(module, [], (news) => {
    if (news.kind === "opened" && engine === pending) {
      promote(engine, news.level);
      together.open((line) => {
        if (line) engine.post({ kind: "say", line });
        stage.focus();
        engine.post({ kind: "focus" });
      });
    }
    if (news.kind !== "refused") return hear(engine, news);
    engine.stop();
    document.exitPointerLock?.();
    join(news).catch(cannotStart);
  }));
  setUp(engine);
  engine.post({ kind: "join", ...who });
}

/** @type {(engine: Engine, name: string) => void} */
function promote(engine, name) {
  live?.stop();
  [live, pending, level, hasStatus] = [engine, undefined, name, false];
  chores = [{ kind: "open", level, fresh: null, drafts: {} }];
  if (!isVisit()) store.set("level", name);
  document.title = `${name} · Halfspace`;
  if (![...levels.options].some(({ value }) => value === name)) levels.prepend(new Option(name, name));
  levels.value = name;
  studio.close();
  offerFormats([]);
  if (stage.mode === "exploring") engine.post({ kind: "explore" });
  stage.show(engine);
  stage.focus();
}

function abandon() {
  requests++;
  pending?.stop();
  pending = undefined;
  levels.value = level ?? "";
  progress();
}

/** One at a time, so that the revisions that pile up behind a slow one are made as one.
 * @param {Order} order */
function ask(order) {
  if (order.kind === "revise" && chores.slice(1).some(({ kind }) => kind === "revise")) return;
  if (chores.push(order) === 1) live?.post(order);
}

/** @type {(engine: Engine, news: News) => void} */
function hear(engine, news) {
  switch (news.kind) {
    case "progress":
      byId("cancel").hidden = engine !== pending || !live;
      return progress(news.doing, news.done);
    case "opened":
      levels.replaceChildren(...news.levels.map((name) => new Option(name, name, false, name === news.level)));
      return offerFormats(news.formats);
    case "finished":
      if (engine === pending) abandon();
      if (news.messages.length || chores[0]?.kind !== "export") tell(news.messages);
      if (engine !== live) return;
      chores.shift();
      return chores.length ? engine.post(chores[0]) : progress();
    case "fault":
      complain(`the engine stopped: ${news.cause}\n  help: choose a level above, to start it again`);
      if (engine === live) {
        [level, chores] = [null, []];
        document.exitPointerLock?.();
      }
      return abandon();
    case "plan":
      return edit(news);
    case "sheet":
      return sheet.take(news);
    case "built":
      return studio.noteBuilt(news);
    case "status":
      stage.follow(news, !hasStatus);
      hasStatus = true;
      return sheet.follow(news);
    case "sound":
      return stage.play(news);
    case "download":
      if (news.name.endsWith(".hgts")) unkept.delete(level ?? "");
      return download(news.name, new Blob([news.bytes]));
    case "timing":
      return showTiming(news);
    case "load":
      return void open(news.level);
    case "keep":
      if (news.key !== "settings") return engine.post({ kind: "kept", ok: store.set(news.key, news.text) });
      return store.set(news.key, news.text) ? undefined : complain("this browser refuses to keep the settings");
    case "line":
      return together.addLine(news);
    case "players":
      return together.listPlayers(news);
    case "tags":
      return together.placeTags(news);
    case "chat":
      return together.startTyping();
    case "recall":
      return engine.post({ kind: "savedGame", blob: new Blob([store.get(news.key) ?? ""]) });
    case "screenshot":
      return engine.canvas.toBlob((blob) => download("halfspace.png", blob));
    case "fullScreen":
      return stage.toggleFullScreen();
  }
}

/** @param {Format[]} formats */
function offerFormats(formats) {
  for (const format of FORMATS) byId(`save-${format}`).hidden = !formats.includes(format);
  byId("saves").hidden = !formats.length;
}

/** @param {NewsOf<"plan">} plan */
function edit(plan) {
  // A plan that is read again keeps the draft that the user may have changed meanwhile.
  if (chores[0]?.kind === "revise") plan.draft = chores[0].draft;
  const isKnown = drafts.has(plan.level);
  drafts.set(plan.level, plan.draft);
  if (isKnown) keep(plan);
  studio.open(plan, () => {
    keep(plan);
    if (!chores.length) progress("Finding the walls");
    ask({ kind: "revise", draft: plan.draft });
  });
  // Drawing every texture takes a while, so it is left to an engine of its own.
  prepare().then((module) => {
    const painter = new Engine(module, files, (news) => (news.kind === "swatches" ? studio.offer(news) : painter.stop()));
    painter.post({ kind: "swatches" });
  });
}

/** With all the files that came with it. @param {NewsOf<"plan">} plan */
function keep({ level, draft }) {
  const batch = files.find(({ name }) => name === level)?.batch;
  unkept.add(level);
  keeper.keep(level, draft, files.filter((file) => file.batch === batch)).then(
    () => unkept.delete(level),
    () => complain("this browser refuses to keep your work on the plan\n  help: Save .hgts keeps it in a file"),
  );
}

/** Does what site.json says. If that is nothing, brings back the plans of earlier visits, and opens
 * what the address names or else the level that was open last. */
async function begin() {
  prepare();
  /** @type {{ relay?: boolean, level?: string }} */
  const site = JSON.parse(await (await fetchOwn("site.json")).text());
  document.body.classList.add(site.relay || site.level ? "visit" : "tools");
  if (site.relay) return join();
  if (site.level) return open(null, [{ name: `${site.level}.bsp`, batch: ++batches, blob: await fetchOwn("level.bsp") }]);
  for (const work of await keeper.recall()) {
    const batch = ++batches;
    drafts.set(work.name, work.draft);
    files.push(...work.files.map((file) => ({ ...file, batch })));
  }
  const [named, last] = [new URLSearchParams(location.search).get("level"), store.get("level") ?? ""];
  // Of the user's files only plans are kept, and a built-in level's name has no ending.
  await open(named ?? (drafts.has(last) || /^[^.]+$/.test(last) ? last : null), [], true);
}

async function blankPaper() {
  const canvas = new OffscreenCanvas(1000, 700);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  let number = 1;
  while (drafts.has(`drawing${number}.png`)) number++;
  const [name, blob] = [`drawing${number}.png`, await canvas.convertToBlob()];
  await open(null, [{ name, batch: ++batches, blob }], true);
}

/** @param {NewsOf<"timing">} timing */
function showTiming({ mean, p99, cold, converting, frames }) {
  const output = byId("timing");
  output.textContent = `${mean.toFixed(2)} ms a frame at 1280×720`;
  output.dataset.timing = JSON.stringify({ mean, p99, cold, converting, frames });
}

/** Files are copied as they come, since a browser refuses to read one that has since been changed.
 * @param {Promise<Named[]> | Named[]} lot */
async function take(lot) {
  if (isVisit()) return;
  try {
    const named = (await lot).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    if (!named.length) return complain("there are no files in this folder");
    const others = files.filter((old) => !named.some(({ name }) => name === old.name));
    const bytes = [...others.map(({ blob }) => blob), ...named.map(({ file }) => file)].reduce((sum, { size }) => sum + size, 0);
    if (bytes > MAX_BYTES) return complain(`with ${named[0].name}, the files pass the limit of ${MAX_BYTES >> 20} MiB in all`);
    progress(`Reading ${named[0].name}`);
    const batch = ++batches;
    const copies = await Promise.all(named.map(async ({ name, file }) => ({ name, batch, blob: new Blob([await file.arrayBuffer()]) })));
    // New versions of some storeys of a plan take their places in it.
    const olds = named.map(({ name }) => files.find((old) => old.name === name && !name.endsWith(".hgts")));
    const ground = files.find((file) => drafts.has(file.name) && olds.every((old) => old?.batch === file.batch));
    if (!ground) return await open(level, copies);
    files = files.map((old) => ({ ...old, blob: copies.find(({ name }) => name === old.name)?.blob ?? old.blob }));
    await open(ground.name, [], true);
  } catch (cause) {
    progress();
    complain(`cannot read the files: ${cause instanceof Error ? cause.message : cause}`);
  }
}

/** @param {string} name */
const fetched = async (name) => ({ name, file: new File([await fetchOwn(name)], name) });

async function saveSite() {
  /** @type {string[]} */
  const names = JSON.parse(await (await fetchOwn("contents.json")).text());
  for (const { name, file } of await Promise.all(names.map(fetched))) live?.post({ kind: "pageFile", name, blob: file });
  ask({ kind: "export", format: "site" });
}

onFiles(take);
byId("sample").onclick = () => take(Promise.all(["villa.png", "villa.hgts"].map(fetched)));
byId("blank").onclick = blankPaper;
byId("afresh").onclick = async () => {
  if (!level || !confirm(`Forget all that you have decided about ${level}?`)) return;
  drafts.delete(level);
  await keeper.forget(level).catch(() => {});
  await open(level, [], true);
};
byId("save-picture").onclick = () => files.filter(({ name }) => name === level).forEach(({ name, blob }) => download(name, blob));
byId("cancel").onclick = abandon;
byId("full-screen").onclick = stage.toggleFullScreen;
levels.onchange = () => open(levels.value);
for (const format of FORMATS) byId(`save-${format}`).onclick = () => ask({ kind: "export", format });
byId("save-site").onclick = () => saveSite().catch((cause) => complain(`cannot save the site: ${cause}`));
addEventListener("keydown", (event) => {
  if (event.code !== "F4" || event.defaultPrevented || event.altKey || event.ctrlKey) return;
  event.preventDefault();
  byId("explore").click();
});
byId("explore").onclick = () => {
  stage.focus();
  live?.post({ kind: "explore" });
};
byId("measure").onclick = () => {
  stage.focus();
  byId("timing").textContent = "measuring…";
  live?.post({ kind: "bench", width: 1280, height: 720 });
};
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());

begin().catch(cannotStart);
