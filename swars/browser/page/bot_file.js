// The bot on /bots as a file: kept in this browser, opened from a disk, and downloaded.

import { byId, element } from "./dom.js";

const VERSION = 1;
const KEY = `swars bot ${new URL(".", location.href).pathname}`;
export const MAX_LETTERS = 200_000;
const NOT_KEPT = "This browser is not keeping your bot. Download it before you close the tab.";
const OTHER_TAB =
  "Another tab's bot is now the one that is kept. Download this one, or type in it.";

export class BotFile {
  #editor;
  #name = /** @type {HTMLInputElement} */ (byId("name"));
  #isKept = true;
  #isOfALaterPage = false;

  /** @param {import("./editor.js").Editor} editor @param {(problem: string) => void} complain */
  constructor(editor, complain) {
    this.#editor = editor;
    this.#restore();
    for (const field of [editor.area, this.#name]) {
      field.addEventListener("input", () => this.#keep());
    }
    addEventListener("storage", ({ key, newValue }) => {
      if (key === KEY && newValue !== this.#packed()) this.#say(false, OTHER_TAB);
    });
    addEventListener("beforeunload", (event) => this.#isKept || event.preventDefault());
    byId("download").onclick = () => this.#download();
    byId("starter").onclick = () => this.#replaceWith(editor.area.defaultValue);
    const chooser = /** @type {HTMLInputElement} */ (byId("chooser"));
    byId("open").onclick = () => chooser.click();
    chooser.onchange = async () => {
      const [file] = chooser.files ?? [];
      if (file) complain(await this.#open(file));
      chooser.value = "";
    };
  }

  /** One that any system can store, and that a league does not leave out. */
  get name() {
    const stem = this.#name.value.replace(/\.py$/i, "").replace(/[^\p{L}\p{M}\p{N} _-]/gu, "");
    return `${
      stem
        .replace(/^[_ ]+/, "")
        .trim()
        .slice(0, 60) || "mybot"
    }.py`;
  }

  #packed() {
    const [name, source] = [this.#name.value, this.#editor.area.value];
    return JSON.stringify({ version: VERSION, name, source });
  }

  #keep() {
    if (this.#isOfALaterPage) return this.#say(false, NOT_KEPT);
    try {
      localStorage.setItem(KEY, this.#packed());
      this.#say(true, "Kept in this browser.");
    } catch {
      this.#say(false, NOT_KEPT);
    }
  }

  /** @param {boolean} isKept @param {string} words */
  #say(isKept, words) {
    this.#isKept = isKept;
    byId("kept").textContent = words;
    byId("kept").classList.toggle("loss", !isKept);
  }

  #restore() {
    try {
      const { version, name, source } = JSON.parse(localStorage.getItem(KEY) ?? "");
      this.#isOfALaterPage = version > VERSION;
      if (version === VERSION) [this.#name.value, this.#editor.area.value] = [name, source];
      this.#editor.blame(0);
    } catch {
      // Nothing is kept yet, so the starter stays.
    }
  }

  #download() {
    const href = URL.createObjectURL(new Blob([this.#editor.area.value]));
    element("a", { href, download: this.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {File} file @returns {Promise<string>} What is wrong with it. */
  async #open(file) {
    if (file.size > MAX_LETTERS) return `${file.name} is over ${MAX_LETTERS / 1000} KB.`;
    let source;
    try {
      source = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return `${file.name} is not plain text in UTF-8. Save it again, and choose that encoding.`;
    }
    this.#name.value = file.name;
    this.#replaceWith(source.replace(/\r\n?/g, "\n"));
    return "";
  }

  /** @param {string} source */
  #replaceWith(source) {
    this.#editor.replaceAll(source);
    if (this.#isKept) byId("kept").textContent = "Undo, with Ctrl+Z, brings the former text back.";
  }
}
