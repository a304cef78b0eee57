// Shows one step of the handout at a time. Each is a <template> that was drawn by bspc.
(() => {
  "use strict";

  /**
   * @param {string} id
   * @returns {HTMLElement}
   */
  function byId(id) {
    const element = document.getElementById(id);
    if (!element) throw new Error(`the page has no #${id}`);
    return element;
  }

  const steps = Array.from(document.querySelectorAll("template"));
  const slider = /** @type {HTMLInputElement} */ (byId("slider"));
  const viewButtons = Array.from(byId("views").querySelectorAll("button"));
  const views = viewButtons.map((button) => button.dataset.view ?? "auto");
  const stepOfPart = new Map(steps.map((step, index) => [step.dataset.part, index]));
  let current = 0;
  let view = "auto";

  /**
   * Puts a copy of the current step's element of class `name` into the element `id`.
   * @param {string} id
   * @param {string} name
   */
  function place(id, name) {
    const element = steps[current].content.querySelector(`.${name}`);
    if (element) byId(id).replaceChildren(element.cloneNode(true));
  }

  /** Makes a link of each node and leaf in the diagram that has a step. */
  function linkTree() {
    for (const part of byId("tree").querySelectorAll("g")) {
      const index = stepOfPart.get(part.dataset.part);
      if (index === undefined) continue;
      part.classList.add("link");
      part.addEventListener("click", () => go(index));
    }
  }

  /** @param {number} index */
  function show(index) {
    current = Math.max(0, Math.min(steps.length - 1, index));
    const step = steps[current].dataset;
    byId("title").textContent = step.title ?? "";
    byId("caption").textContent = step.caption ?? "";
    byId("step-number").textContent = slider.value = String(current + 1);
    place("figure", `view-${view === "auto" ? step.view : view}`);
    place("tree", "tree");
    place("details", "details");
    linkTree();
    // A button that is really disabled would lose the focus, and with it the keys.
    for (const id of ["first", "previous"]) byId(id).ariaDisabled = String(current === 0);
    for (const id of ["next", "last"]) byId(id).ariaDisabled = String(current === steps.length - 1);
    for (const button of viewButtons) button.ariaPressed = String(button.dataset.view === view);
    for (const button of byId("chapters").children) {
      button.ariaPressed = String(button.textContent === step.chapter);
    }
  }

  /**
   * Shows a step, and keeps its number in the address, so that it can be linked to.
   * @param {number} index
   */
  function go(index) {
    show(index);
    location.replace(`#${current + 1}`);
  }

  /** @param {string} name */
  function look(name) {
    view = name;
    show(current);
  }

  function followAddress() {
    const index = (parseInt(location.hash.slice(1), 10) || 1) - 1;
    if (index !== current) show(index);
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    first: () => go(0),
    previous: () => go(current - 1),
    next: () => go(current + 1),
    last: () => go(steps.length - 1),
    view: () => look(views[(views.indexOf(view) + 1) % views.length]),
  };

  /** A presenter's clicker sends Page Up and Page Down. */
  const keys = new Map([
    ["Home", actions.first],
    ["ArrowLeft", actions.previous],
    ["PageUp", actions.previous],
    ["ArrowRight", actions.next],
    ["PageDown", actions.next],
    ["End", actions.last],
    ["v", actions.view],
    ["V", actions.view],
  ]);

  for (const id of ["first", "previous", "next", "last"]) {
    byId(id).addEventListener("click", actions[id]);
  }
  viewButtons.forEach((button, index) => button.addEventListener("click", () => look(views[index])));
  steps.forEach((step, index) => {
    if (step.dataset.chapter === steps[index - 1]?.dataset.chapter) return;
    const button = document.createElement("button");
    button.textContent = step.dataset.chapter ?? "";
    button.addEventListener("click", () => go(index));
    byId("chapters").append(button);
  });
  slider.addEventListener("input", () => show(slider.valueAsNumber - 1));
  slider.addEventListener("change", () => go(current));
  window.addEventListener("hashchange", followAddress);
  document.addEventListener("keydown", (event) => {
    const action = keys.get(event.key);
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });

  byId("step-count").textContent = slider.max = String(steps.length);
  show(0);
  followAddress();
})();
