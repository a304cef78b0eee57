// Small helpers for the document. Text goes into it as text, and never as markup.

/**
 * The element that `selector` picks, which must be there and be a `type`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(canvas: HTMLCanvasElement, picture: ImageData) => void} */
export function paint(canvas, picture) {
  [canvas.width, canvas.height] = [picture.width, picture.height];
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
}

/** @type {(news: { bytes: ArrayBuffer, width: number }) => ImageData} */
export const pictureOf = ({ bytes, width }) => new ImageData(new Uint8ClampedArray(bytes), width);

/** @type {(name: string, blob: Blob | null) => void} */
export function download(name, blob) {
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** What is kept from one visit to the next. A browser may refuse to keep anything. */
export const store = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`halfspace.${key}`);
    } catch {
      return null;
    }
  },
  /** Says whether it was kept. @type {(key: string, text: string) => boolean} */
  set(key, text) {
    try {
      localStorage.setItem(`halfspace.${key}`, text);
      return true;
    } catch {
      return false;
    }
  },
};
