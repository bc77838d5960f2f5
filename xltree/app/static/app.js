// Sends each use of a control to Python, and shows the page that comes back. All the logic is there.

import "./cells.js";
import { morph } from "./morph.js";
import { onServer, inWorker } from "./python.js";

const MOST_FILE_BYTES = 256 * 2 ** 20;
const [page, busy, doing, cancel] = ["page", "busy", "doing", "cancel"].map((id) => document.getElementById(id));
const files = new Map(); // by id, in base 64; Python asks for one whenever it lacks it
const waiting = [];
let shown = await (await fetch("first.json")).json();
morph(page, shown.page);
history.replaceState({ view: shown.state.view, book: "" }, "");
const python = shown.runs_in === "worker" ? inWorker() : onServer();

function act(action) {
  waiting.push(action);
  if (waiting.length === 1) workThrough();
}

// One at a time, since each action starts from the state that the last one left.
async function workThrough() {
  page.setAttribute("aria-busy", "true");
  doing.textContent = "Working";
  busy.className = "";
  cancel.textContent = "Cancel";
  busy.hidden = false;
  try {
    while (waiting.length) {
      show(await ask(waiting[0]), waiting[0]);
      waiting.shift();
    }
    busy.hidden = true;
  } catch (error) {
    waiting.length = 0;
    morph(page, shown.page);
    busy.hidden = error.name === "AbortError";
    busy.className = "failed";
    doing.textContent = `That did not work, and nothing was changed. ${error.message}`;
    cancel.textContent = "Close";
  }
  page.setAttribute("aria-busy", "false");
}

async function ask(action) {
  if (action.do === "file") action.value = await Promise.all(action.value.map(take));
  const send = async (ids) => {
    const request = { state: shown.state, action, files: Object.fromEntries(ids.map((id) => [id, files.get(id)])) };
    return python.ask(JSON.stringify(request), (text) => (doing.textContent = text));
  };
  let reply = await send([]);
  if (reply.lacking) reply = await send(reply.lacking);
  if (reply.question) {
    action.is_confirmed = confirm(reply.question);
    if (!action.is_confirmed) throw new DOMException("Declined", "AbortError");
    reply = await send([]);
  }
  if (!reply.page) throw new Error(reply.failure);
  return reply;
}

async function take(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is over 256 MB. Use a sample of it.`);
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([file]));
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) throw new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  files.set(id, reader.result.split(",")[1] ?? "");
  return { id, name: file.name };
}

function show(reply, action) {
  const earlierProblem = page.querySelector(".problem:not(:empty)")?.textContent;
  shown = reply;
  for (const [id, content] of Object.entries(reply.files)) files.set(id, content);
  const needed = Object.values(reply.state.files).map((file) => file.id);
  for (const id of files.keys()) if (!needed.includes(id)) files.delete(id);
  if (reply.has_failed) waiting.length = 1; // what was asked since took it for granted, and would hide its error
  if (waiting.length === 1) redraw(reply);
  if (reply.download) save(reply.download);

  const problem = page.querySelector(".problem:not(:empty)");
  if (action.do === "show") reveal(page.querySelector(`[id^="control-${action.name}"]`))?.focus();
  else if (problem && problem.textContent !== earlierProblem) reveal(problem);
  else if (action.do === "node") reveal(page.querySelector("#working .row"));
  else if (action.do === "book" || action.do === "make") reveal(page.querySelector(".wide h2"));
  else if (action.do === "go") scrollTo(0, 0);
}

function redraw({ page: html, state }) {
  const around = [];
  for (let above = document.activeElement; page.contains(above); above = above.parentElement) around.push(above);
  const treeWidth = () => page.querySelector(".picture svg")?.getBoundingClientRect().width;
  const earlierWidth = treeWidth();
  morph(page, html);

  // If the control in use is gone, the keyboard goes on from the nearest that is left.
  if (document.activeElement === document.body) {
    const left = around.find((element) => element.isConnected);
    left?.querySelector("button, input, select, [tabindex]")?.focus({ preventScroll: true });
  }
  if (treeWidth() && treeWidth() !== earlierWidth) centre(page.querySelector(".picture"), state.node);
  const { view, book } = state;
  if (history.state?.view !== view || history.state.book !== book) history.pushState({ view, book }, "");
}

// A wide tree would otherwise open at its left edge, far from the root.
function centre(picture, node) {
  const box = picture.querySelector(`[data-node="${node}"]`) ?? picture.querySelector('[data-node="1"]');
  const middle = (element) => element.getBoundingClientRect().left + element.getBoundingClientRect().width / 2;
  if (box) picture.scrollLeft += middle(box) - middle(picture);
}

function reveal(element) {
  for (let above = element; above; above = above.parentElement) if (above.tagName === "DETAILS") above.open = true;
  element?.scrollIntoView({ block: "nearest" });
  return element;
}

function save({ name, content }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function valueOf(control) {
  if (control.type === "file") return [...control.files];
  if (control.type === "checkbox") return control.checked;
  if (control.dataset.from) return document.getElementById(control.dataset.from).value;
  return control.value && (control.dataset.before ?? "") + control.value;
}

function use(control, value = valueOf(control)) {
  act({ do: control.dataset.do, name: control.name, value });
}

page.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-do]");
  const node = target.closest(".picture [data-node]");
  if (button) use(button);
  if (node) act({ do: "node", name: "", value: node.dataset.node });
});

page.addEventListener("keydown", (event) => {
  if (event.target.matches("[data-node]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    act({ do: "node", name: "", value: event.target.dataset.node });
  }
});

page.addEventListener("change", ({ target }) => {
  if (!target.dataset.do || target.files?.length === 0) return;
  use(target);
  if (target.type === "file") target.value = ""; // so that the same file can be chosen again
});

// A file that is dropped elsewhere would otherwise replace the page, and all that it holds.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const dropped = [...event.dataTransfer.files];
  if (!dropped.length) return;
  event.preventDefault();
  const chooser = event.target.closest(".drop")?.querySelector("input");
  if (chooser) use(chooser, chooser.multiple ? dropped : dropped.slice(0, 1));
  else if (["table", "tree"].includes(shown.state.view)) {
    act({ do: "go", name: "", value: "table" });
    act({ do: "file", name: "table", value: dropped });
  }
});

cancel.addEventListener("click", () => (waiting.length ? python.cancel() : (busy.hidden = true)));

addEventListener("popstate", ({ state: place }) => {
  if (!place) return;
  act({ do: "go", name: "", value: place.view });
  if (place.book) act({ do: "book", name: "", value: place.book });
});

addEventListener("beforeunload", (event) => {
  if (shown.state.is_unsaved) event.preventDefault();
});
