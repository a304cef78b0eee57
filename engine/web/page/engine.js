// The page's handle on an engine in a worker.

/** @import { Kept, News, Post } from "./protocol.d.ts" */

const url = new URL("halfspace.wasm", import.meta.url);
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Fetches and compiles the WebAssembly, once for all workers. */
export function prepare() {
  return (compiled ??= fetch(url).then(async (reply) => {
    if (!reply.ok) throw new Error(`halfspace.wasm: ${reply.status} ${reply.statusText}`);
    return WebAssembly.compile(await reply.arrayBuffer());
  }));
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
