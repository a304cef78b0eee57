// The plans that the user is working on, kept by the browser from one visit to the next.

/** @import { Draft, Kept } from "./protocol.d.ts" */
/** @typedef {{ version: 1, name: string, draft: Draft, files: { name: string, blob: Blob }[] }} Work */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function plans(mode) {
  if (!database) {
    const request = indexedDB.open("halfspace", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("plans", { keyPath: "name" });
    database = done(request);
  }
  return (await database).transaction("plans", mode).objectStore("plans");
}

/** All that was kept; nothing, in a browser that keeps nothing. @type {() => Promise<Work[]>} */
export const recall = () => plans("readonly").then((store) => done(store.getAll())).catch(() => []);

/** Fails if the browser refuses. @type {(name: string, draft: Draft, files: Kept[]) => Promise<void>} */
export async function keep(name, draft, files) {
  const store = await plans("readwrite");
  store.put({ version: 1, name, draft, files: files.map(({ name, blob }) => ({ name, blob })) });
  await new Promise((resolve, reject) => Object.assign(store.transaction, { oncomplete: resolve, onabort: reject }));
}

/** @param {string} name */
export const forget = async (name) => done((await plans("readwrite")).delete(name));
