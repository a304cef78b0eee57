// The others in a shared level: joining them, chat, and their names. All of it is the browser's own
// text, so that any script and any input method works.

import { byId, create, find, store } from "./dom.js";

/** @import { NewsOf } from "./protocol.d.ts" */

const MAX_LINES = 500;
const [typed, dialog] = [find("#typed", HTMLInputElement), find("#joining", HTMLDialogElement)];
const [name, password] = [find("#player-name", HTMLInputElement), find("#password", HTMLInputElement)];

/** Asks who is joining, again if there has been a `refusal`.
 * @type {(refusal?: NewsOf<"refused">) => Promise<{ name: string, password: string }>} */
export function introduce(refusal) {
  name.value ||= store.get("name") ?? "";
  const isFirstAsking = refusal?.wantsPassword && !password.value;
  byId("refusal").textContent = isFirstAsking ? "This level has a password." : refusal ? `You cannot join: ${refusal.why}.` : "";
  if (refusal?.wantsPassword) byId("password-field").hidden = false;
  dialog.showModal();
  if (refusal?.wantsPassword) password.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      store.set("name", name.value);
      resolve({ name: name.value, password: password.value });
    };
  });
}

/** Shows the chat. `done` is called with each line that is typed, or with none if it is dropped.
 * @param {(line?: string) => void} done */
export function open(done) {
  byId("chat").hidden = byId("players").hidden = false;
  byId("say").onsubmit = (event) => {
    event.preventDefault();
    done(typed.value.trim());
    typed.value = "";
  };
  typed.onkeydown = (event) => void (event.key === "Escape" && !event.isComposing && done());
}

export const startTyping = () => typed.focus();

/** @param {NewsOf<"line">} news */
export function addLine({ name, text, isPassing }) {
  const line = create("li", { className: name === null ? "notice" : "" });
  if (name !== null) line.append(create("bdi", { className: "name", textContent: name }), ": ");
  line.append(create("bdi", { textContent: text }));
  if (isPassing) return byId("passing").replaceChildren(line);
  const lines = byId("lines");
  const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 30;
  lines.append(line);
  if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
  if (isAtEnd) lines.scrollTop = lines.scrollHeight;
}

/** @param {NewsOf<"players">} news */
export function listPlayers({ names }) {
  byId("head-count").textContent = `${names.length} here`;
  byId("names-here").replaceChildren(...names.map((name) => create("li", { textContent: name, dir: "auto" })));
}

/** @param {NewsOf<"tags">} news */
export function placeTags({ tags }) {
  const layer = byId("tags");
  while (layer.children.length > tags.length) layer.lastElementChild?.remove();
  tags.forEach(({ name, at: [x, y] }, index) => {
    const tag = /** @type {HTMLElement} */ (layer.children[index] ?? layer.appendChild(create("bdi", {})));
    if (tag.textContent !== name) tag.textContent = name;
    Object.assign(tag.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  });
}
