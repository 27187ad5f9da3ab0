// What only the page itself can do: full screen, and the clipboard.

import { byId, element } from "./dom.js";

export class FullScreen {
  #wanted = false;

  /** @param {import("./input.js").Send} send */
  constructor(send) {
    const button = byId("full-screen");
    button.hidden = !document.fullscreenEnabled;
    button.onclick = () => {
      this.#set(!document.fullscreenElement);
      button.blur();
    };
    document.onfullscreenchange = () => send("full screen", !!document.fullscreenElement);
  }

  /** @param {boolean} wanted As the settings have it. */
  follow(wanted) {
    if (wanted !== this.#wanted) this.#set(wanted);
    this.#wanted = wanted;
  }

  /** @param {boolean} on */
  #set(on) {
    if (on === !!document.fullscreenElement || !document.fullscreenEnabled) return;
    (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  }
}

/** A page on plain HTTP has no `navigator.clipboard`. @param {string} text */
export function copy(text) {
  const [focused, holder] = [
    document.activeElement,
    element("textarea.unseen", { readonly: true }, text),
  ];
  /** @type {HTMLTextAreaElement} */ (document.body.appendChild(holder)).select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return isCopied;
}
