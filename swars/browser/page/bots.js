// /bots. The bot runs in the worker of the frame beside the editor, so it cannot freeze this page.

import { BotFile, MAX_LETTERS } from "./bot_file.js";
import { byId, element } from "./dom.js";
import { Editor } from "./editor.js";

/** @import { BotNews, Input } from "../common/types.js" */

const SLOW_MS = 1000;
const STUCK_MS = 6000;
const STUCK = "Your bot stopped answering, so the game was restarted. Look for an endless loop.";

const frame = /** @type {HTMLIFrameElement} */ (byId("match"));
const form = /** @type {HTMLFormElement} */ (byId("terms"));
const [status, fault, prints] = ["status", "fault", "prints"].map(byId);
const editor = new Editor();
const file = new BotFile(editor, (problem) => showFault(problem, 0));

let runs = 0;
let isReady = false;
/** @type {Input | undefined} A run that was asked for before the frame could take it. */
let waiting;
/** Set while the frame owes news. */
let watchdog = 0;
let heardAt = 0;

form.onsubmit = (event) => {
  event.preventDefault();
  const { mode, level, seed } = Object.fromEntries(new FormData(form));
  const source = editor.area.value;
  if (source.length > MAX_LETTERS) return showFault(`A bot here takes ${MAX_LETTERS} letters.`, 0);
  waiting = ["run bot", ++runs, file.name, source, `${mode}`, `${level}`, Number(seed)];
  showFault("", 0);
  prints.replaceChildren();
  status.textContent = "It plays as soon as the game has loaded.";
  const isStuck = watchdog && performance.now() - heardAt > SLOW_MS;
  if (isStuck) restart();
  else if (isReady) start();
};

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});

addEventListener("message", (/** @type {MessageEvent<BotNews>} */ { source, origin, data }) => {
  if (source !== frame.contentWindow || origin !== location.origin) return;
  if (data.news === "ready") {
    isReady = true;
    return start();
  }
  if (data.run !== runs) return;
  expectNews(data.news !== "ended");
  if (data.news === "printed") prints.append(...data.lines.map(printed));
  else if (data.news === "fault") showFault(data.text, data.line);
  else status.textContent = data.text;
});

prints.onclick = ({ target }) => {
  if (target instanceof HTMLButtonElement) send(["seek bot", Number(target.value)]);
};

// Only now, or its first news could come before this script listens.
frame.src = frame.dataset.src ?? "";

function start() {
  if (!waiting) return;
  send(waiting);
  waiting = undefined;
  status.textContent = "Playing...";
  expectNews(true);
}

function restart() {
  isReady = false;
  expectNews(false);
  frame.contentWindow?.location.reload();
}

/** @param {boolean} isOwed */
function expectNews(isOwed) {
  clearTimeout(watchdog);
  heardAt = performance.now();
  watchdog = isOwed ? setTimeout(giveUp, STUCK_MS) : 0;
}

function giveUp() {
  status.textContent = STUCK;
  restart();
}

/** @param {Input} input */
function send(input) {
  frame.contentWindow?.postMessage(input, location.origin);
}

/** @param {string} text @param {number} line */
function showFault(text, line) {
  const goTo = element("button", { type: "button" }, `Go to line ${line}`);
  goTo.onclick = () => editor.select(line);
  fault.replaceChildren(...(text ? [element("span", {}, text)] : []), ...(line ? [goTo] : []));
  editor.blame(line);
  if (text) fault.scrollIntoView({ block: "nearest" });
}

/** @param {[tick: number, time: string, text: string]} line */
function printed([tick, time, text]) {
  const moment = { type: "button", value: tick, title: "Show this moment" };
  return element("li", {}, element("button", moment, time), element("span", {}, text.trimEnd()));
}
