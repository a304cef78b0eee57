// The page's handle on an engine in a worker.

/** @import { Kept, News, Post } from "./protocol.d.ts" */

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** A file from beside the page. @param {string} name */
export async function fetchOwn(name) {
  const reply = await fetch(new URL(name, import.meta.url));
  if (!reply.ok) throw new Error(`${name}: ${reply.status} ${reply.statusText}`);
  return reply.blob();
}

/** Fetches and compiles the WebAssembly, once for all workers. What fails is tried again next time. */
export function prepare(name = "halfspace.wasm") {
  const module = compiled.get(name) ?? fetchOwn(name).then(async (blob) => WebAssembly.compile(await blob.arrayBuffer()));
  compiled.set(name, module);
  module.catch(() => compiled.delete(name));
  return module;
}

export class Engine {
  /** Where its frames appear. */
  canvas = document.createElement("canvas");
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

  /**
   * @param {WebAssembly.Module} module
   * @param {Kept[]} files
   * @param {(news: News) => void} listen
   */
  constructor(module, files, listen) {
    this.#worker.onmessage = ({ data }) => listen(data);
    this.#worker.onerror = () => listen({ kind: "fault", cause: "worker.js cannot be run", bytes: new ArrayBuffer(0) });
    const canvas = this.canvas.transferControlToOffscreen();
    this.#worker.postMessage({ kind: "start", module, canvas }, [canvas]);
    files.forEach((file) => this.post({ kind: "file", ...file }));
  }

  /** @param {Post} post */
  post(post) {
    this.#worker.postMessage(post);
  }

  stop() {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.canvas.remove();
  }
}
