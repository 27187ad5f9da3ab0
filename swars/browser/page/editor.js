// A plain text area, with what writing Python needs: line numbers, and indentation.

import { byId, element } from "./dom.js";

const INDENT = "    ";

export class Editor {
  area = /** @type {HTMLTextAreaElement} */ (byId("source"));
  #numbers = byId("numbers");
  #mayLeave = false;

  constructor() {
    this.area.addEventListener("keydown", (event) => this.#press(event));
    this.area.addEventListener("input", () => this.blame(0));
    this.area.addEventListener("scroll", () => this.#numbers.scrollTo(0, this.area.scrollTop));
    this.blame(0);
  }

  /** Marks that line's number, or none. @param {number} line */
  blame(line) {
    const count = this.area.value.split("\n").length;
    /** @type {(from: number, to: number) => string} */
    const run = (from, to) => Array.from({ length: to - from }, (_, n) => `${from + n}\n`).join("");
    const at = line > 0 ? Math.min(line, count) : 0;
    const marked = at ? [run(1, at), element("mark", {}, run(at, at + 1))] : [];
    this.#numbers.replaceChildren(...marked, `${run(at + 1, count + 1)}\n\n`);
    this.#numbers.scrollTo(0, this.area.scrollTop);
  }

  /** @param {number} line */
  select(line) {
    const lines = this.area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    const height = Number.parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTo(0, line * height - this.area.clientHeight / 2);
  }

  /** As if it were typed, so that Undo brings the old text back. @param {string} text */
  replaceAll(text) {
    this.area.focus();
    this.area.select();
    type(text);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    const mayLeave = this.#mayLeave;
    if (key !== "Shift") this.#mayLeave = key === "Escape";
    if (ctrlKey || metaKey || altKey || isComposing) return;
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    if (key === "Enter") {
      type(`\n${before.match(/^\s*/)}${/^[^#]*:\s*$/.test(before) ? INDENT : ""}`);
      this.area.scrollLeft = 0;
    } else if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      this.area.setSelectionRange(start - INDENT.length, end);
      type("");
    } else if (key === "Tab" && !mayLeave) {
      if (start === end && !shiftKey) type(INDENT);
      else this.#shift(lineStart, `${value}\n`.indexOf("\n", Math.max(end - 1, start)), shiftKey);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {number} start @param {number} end @param {boolean} isLeftward */
  #shift(start, end, isLeftward) {
    const lines = this.area.value.slice(start, end);
    const shifted = isLeftward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
    if (shifted === lines) return;
    this.area.setSelectionRange(start, end);
    type(shifted);
    this.area.setSelectionRange(start, start + shifted.length);
  }
}

/** No newer interface keeps a text area's history of changes. @param {string} text */
function type(text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}
