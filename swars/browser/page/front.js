// What shows before the game does, and instead of it: the name form, the progress, and trouble.

import { byId } from "./dom.js";

/** @typedef {import("../common/types.js").Trouble | "second tab"} Stop */

/** @type {Record<Stop, [sentence: string, wayOn: string]>} */
const STOPS = {
  download: ["The game did not download whole. Check your connection.", "Try again"],
  upgraded: ["The lobby has been upgraded since this page opened.", "Load the new game"],
  unsupported: [
    "This browser cannot run SWARS, which needs WebAssembly. Open the link in an up-to-date " +
      "Chrome, Edge or Firefox, or install the game as the lobby's front page says.",
    "",
  ],
  failed: ["The game has stopped. A match that is on can still be rejoined.", "Start again"],
  "second tab": ["SWARS is already open in another tab of this browser.", "Play here instead"],
  "other tab": ["You are now playing in another tab.", "Play here instead"],
};

/** @param {Stop} why @param {string} detail @param {() => void} goOn */
export function stop(why, detail = "", goOn = () => location.reload()) {
  const [dialog, button] = [byId("stop"), byId("go-on")];
  byId("why").textContent = STOPS[why][0];
  byId("detail").textContent = detail;
  button.textContent = STOPS[why][1];
  button.hidden = !STOPS[why][1];
  button.onclick = () => {
    dialog.hidden = true;
    goOn();
  };
  dialog.hidden = false;
  if (window === top) button.focus();
}

/** @param {number} share */
export function showProgress(share) {
  byId("progress").setAttribute("value", String(share));
  byId("loading").textContent = share < 1 ? "Loading the game" : "Starting the game";
}

export function showReady() {
  byId("progress").setAttribute("value", "1");
  byId("loading").textContent = "Ready";
}

/**
 * Calls `begin` with the name that is typed, or at once where none is to be asked for.
 * @param {(name: string) => void} begin
 * @param {boolean} isKnown
 */
export function askName(begin, isKnown) {
  const form = document.getElementById("name-form");
  if (!(form instanceof HTMLFormElement) || isKnown) {
    form?.remove();
    begin("");
    return;
  }
  /** @param {string} name */
  const enter = (name) => {
    form.remove();
    begin(name);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    enter(String(new FormData(form).get("guest")).trim());
  };
  byId("with-account").onclick = () => enter("");
  byId("with-account").hidden = !isSecureContext; // Plain HTTP takes no password.
}

/**
 * Reads a note for the next visit, after writing any `value`. The login itself is Python's.
 * @param {"name" | "lost storage"} what
 * @param {string} [value]
 */
export function note(what, value) {
  const key = `swars ${what} ${new URL(".", location.href).pathname}`;
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}
