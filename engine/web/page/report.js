// What the page says of the work in hand: a progress bar, and the compiler's messages.

import { byId, create, find } from "./dom.js";

/** @import { Message } from "./protocol.d.ts" */

/** With no arguments, it hides the bar. @type {(doing?: string, done?: number) => void} */
export function progress(doing, done = 0) {
  byId("busy").hidden = doing === undefined;
  byId("doing").textContent = doing ?? "";
  find("#done", HTMLProgressElement).value = done;
}

/** Errors are shown at once, and the rest when the user asks. @param {Message[]} messages */
export function tell(messages) {
  const items = messages.map(({ severity, text }) => create("li", { className: severity, textContent: text }));
  byId("messages").replaceChildren(...items);
  byId("mend").hidden = true;
  const counts = ["error", "warning", "note"].flatMap((kind) => {
    const count = messages.filter(({ severity }) => severity === kind).length;
    return count ? `${count} ${kind}${count > 1 ? "s" : ""}` : [];
  });
  Object.assign(byId("counts"), { textContent: counts.join(", "), className: messages[0]?.severity, hidden: !counts.length });
  byId("report").hidden = messages[0]?.severity !== "error";
}

/** Offers, under the messages, to open the plan that they are about. @param {() => void} mend */
export function offerToMend(mend) {
  Object.assign(byId("mend"), { hidden: false, onclick: mend });
}

/** @param {string} text */
export const complain = (text) => tell([{ severity: "error", text: `error: ${text}` }]);

byId("counts").onclick = byId("dismiss").onclick = () => (byId("report").hidden = !byId("report").hidden);
