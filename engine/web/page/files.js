// Files that are dropped on the page or picked. None of them leaves the browser.

import { byId, find } from "./dom.js";

/** @typedef {{ name: string, file: File }} Named */

/** In all, since a worker holds them twice over within 4 GiB. */
export const MAX_BYTES = 512 << 20;
const MAX_FILES = 10_000;

/** @type {(entry: FileSystemEntry, found: Named[]) => Promise<void>} */
async function gather(entry, found) {
  if (found.length > MAX_FILES) throw new Error(`there are more files than the limit of ${MAX_FILES}`);
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    // A dropped folder is a game's, so its own name is no part of its files' names.
    found.push({ name: entry.fullPath.replace(/^\/((?!textures\/)[^/]*\/)?/i, ""), file });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return;
    for (const inner of entries) if (!inner.name.startsWith(".")) await gather(inner, found);
  }
}

/** @param {Iterable<File>} files */
const named = (files) => [...files].map((file) => ({ name: file.name, file }));

/** @param {DataTransfer} dropped */
async function unpack(dropped) {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return named(dropped.files);
  /** @type {Named[]} */
  const found = [];
  for (const entry of entries) await gather(entry, found);
  // Of a whole Quake folder the base game is taken. A mod's folder can be dropped after it.
  const base = found.filter(({ name }) => /^id1\//i.test(name));
  return base.length ? base.map(({ name, file }) => ({ name: name.slice("id1/".length), file })) : found;
}

/** Calls `take` with each lot of files. @param {(files: Promise<Named[]> | Named[]) => void} take */
export function onFiles(take) {
  const [picker, target] = [find("#picker", HTMLInputElement), byId("drop")];
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    take(named(picker.files ?? []));
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    event.preventDefault();
    target.hidden = !event.dataTransfer?.types.includes("Files");
  });
  target.ondragleave = () => (target.hidden = true);
  addEventListener("drop", (event) => {
    event.preventDefault();
    target.hidden = true;
    if (event.dataTransfer?.files.length) take(unpack(event.dataTransfer));
  });
}
