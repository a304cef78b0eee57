// Runs one engine off the page's thread: passes orders in and news out, draws its frames, and
// carries its datagrams.

/** @import { News, Order, Post } from "./protocol.d.ts" */

/** @type {{ memory: WebAssembly.Memory, main(): void, inbox(length: number): number, obey(json: number): void }} */
let engine;
/** @type {OffscreenCanvasRenderingContext2D | null} */
let context;
/** @type {{ width: number, height: number } | undefined} */
let size;
let lastFrame = 0;
let isBroken = false;
/** @type {WebSocket | undefined} */
let socket;
/** What a slow link has yet to send, in bytes, past which datagrams are dropped as UDP would drop them. */
const MAX_BACKLOG = 16 << 10;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** An address past 2 GiB arrives as a negative number. @type {(at: number, length: number) => Uint8ClampedArray<ArrayBuffer>} */
const memory = (at, length) => new Uint8ClampedArray(engine.memory.buffer, at >>> 0, length);

/** @type {(json: number, jsonLength: number, at: number, length: number) => void} */
function tell(json, jsonLength, at, length) {
  /** @type {News} */
  const news = JSON.parse(decoder.decode(memory(json, jsonLength)));
  if (news.kind === "picture" && context) {
    const picture = new ImageData(memory(at, length), news.width);
    if (context.canvas.width !== picture.width) context.canvas.width = picture.width;
    if (context.canvas.height !== picture.height) context.canvas.height = picture.height;
    context.putImageData(picture, 0, 0);
  } else if (news.kind === "datagram") {
    if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_BACKLOG) socket.send(memory(at, length).slice());
  } else {
    const bytes = memory(at, length).slice().buffer;
    postMessage({ ...news, bytes }, { transfer: [bytes] });
    isBroken ||= news.kind === "fault";
  }
}

/** @param {Order} order */
function give(order, bytes = new Uint8Array()) {
  if (isBroken) return;
  const json = encoder.encode(JSON.stringify(order));
  const inbox = memory(engine.inbox(bytes.length + json.length), bytes.length + json.length);
  inbox.set(bytes);
  inbox.set(json, bytes.length);
  engine.obey(bytes.length);
}

/** A trap that was no panic is an engine out of memory or out of stack. @param {unknown} cause */
function fail(cause) {
  if (!isBroken) postMessage({ kind: "fault", cause: String(cause) });
  isBroken = true;
}

/** @param {number} now */
function frame(now) {
  try {
    if (size) give({ kind: "frame", seconds: lastFrame && (now - lastFrame) / 1000, ...size });
    lastFrame = now;
    if (!isBroken) requestAnimationFrame(frame);
  } catch (cause) {
    fail(cause);
  }
}

/** Keeps a socket open to the relay. The engine finds out for itself when there is none. */
function connect() {
  socket = new WebSocket(new URL("relay", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => enqueue(() => give({ kind: "datagram" }, new Uint8Array(data)));
  socket.onclose = () => setTimeout(connect, 1000);
}

/** @param {Post} post */
async function take(post) {
  if (post.kind === "start") {
    const page = { tell, now: () => performance.now() };
    const instance = await WebAssembly.instantiate(post.module, { page });
    engine = /** @type {typeof engine} */ (instance.exports);
    engine.main();
    context = post.canvas.getContext("2d", { alpha: false });
  } else if (post.kind === "join") {
    give(post, crypto.getRandomValues(new Uint8Array(32)));
    connect();
    // A tab that is not in front draws no frames, but keeps its seat.
    setInterval(() => enqueue(() => give({ kind: "exchange" })), 30);
  } else if (post.kind === "size") {
    if (!size) requestAnimationFrame(frame);
    size = { width: post.width, height: post.height };
  } else {
    give(post, post.blob && new Uint8Array(await post.blob.arrayBuffer()));
  }
}

let queue = Promise.resolve();
/** @param {() => unknown} job */
function enqueue(job) {
  queue = queue.then(job).then(() => {}, fail);
}
addEventListener("message", ({ data }) => enqueue(() => take(data)));
