// WebSockets and requests, in the form in which Python polls them. Nothing leaves until all that
// was written before it is stored: a reload must know everything that was signed.

import { tell } from "./loading.js";

/** @typedef {import("./store.js").Store} Store */

const OPEN_MS = 10_000;
const STALL_MS = 2000;
const SLEEP_MS = 10_000;
const MAX_EARLY = 2;
const MAX_UNSENT_BYTES = 16 * 1024;
const NO_ANSWER = "it does not answer";

export class Network {
  #origin;
  #store;
  #onNews;
  #wasLost = false;
  /** @type {Set<Socket>} */
  #sockets = new Set();

  /** @param {string} root @param {Store} store @param {() => void} onNews */
  constructor(root, store, onNews) {
    this.#origin = new URL(root).origin;
    this.#store = store;
    this.#onNews = onNews;
    self.addEventListener("online", () => this.#doubtSockets());
    let awakeAt = Date.now();
    setInterval(() => {
      if (Date.now() - awakeAt > SLEEP_MS) this.#doubtSockets();
      awakeAt = Date.now();
    }, 1000);
  }

  /** @param {string} target @param {boolean} lossy Whether a late message is better dropped. */
  connect(target, lossy) {
    const socket = new Socket(this.#origin.replace("http", "ws") + target, lossy, this.#store, {
      opened: () => this.#checkVersion(),
      heard: this.#onNews,
      ended: (stalled) => {
        this.#sockets.delete(socket);
        this.#wasLost ||= socket.failure !== "";
        if (stalled) this.#doubtSockets();
      },
    });
    this.#sockets.add(socket);
    return socket;
  }

  /** @param {string} target @param {BodyInit | undefined} body @param {number} seconds */
  exchange(target, body, seconds) {
    const answer = { done: false, failure: "", status: 0, content: new Uint8Array() };
    this.#store.afterSaving(async () => {
      try {
        const response = await fetch(this.#origin + target, {
          method: body ? "POST" : "GET",
          headers: { accept: "application/json", "content-type": "application/json" },
          body,
          cache: "no-store",
          signal: AbortSignal.timeout(seconds * 1000),
        });
        answer.content = new Uint8Array(await response.arrayBuffer());
        answer.status = response.status;
      } catch {
        answer.failure = NO_ANSWER;
        this.#doubtSockets();
      }
      answer.done = true;
      this.#onNews();
    });
    return answer;
  }

  /** A page cannot ping, so a dead socket looks like a quiet one. The game opens them again. */
  #doubtSockets() {
    for (const socket of this.#sockets) if (!socket.opening) socket.fail(NO_ANSWER);
  }

  /** A lobby that has been away may have been upgraded, and then has this file no more. */
  async #checkVersion() {
    if (!this.#wasLost) return;
    this.#wasLost = false;
    const asking = fetch(import.meta.url, { method: "HEAD", cache: "no-store" });
    if ((await asking.catch(() => null))?.status === 404) tell({ kind: "outdated" });
  }
}

class Socket {
  opening = true;
  failure = "";
  #socket;
  #lossy;
  #store;
  #events;
  #deadline;
  #heardAt = Number.POSITIVE_INFINITY;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #early = [];
  /** @type {Uint8Array[]} */
  #arrived = [];

  /**
   * @param {string} url
   * @param {boolean} lossy
   * @param {Store} store
   * @param {{ opened(): void, heard(): void, ended(stalled: boolean): void }} events
   */
  constructor(url, lossy, store, events) {
    this.#lossy = lossy;
    this.#store = store;
    this.#events = events;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#deadline = setTimeout(() => this.fail("timed out"), OPEN_MS);
    this.#socket.onopen = () => {
      clearTimeout(this.#deadline);
      this.opening = false;
      for (const message of this.#early.splice(0)) this.#socket.send(message);
      events.opened();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      this.#arrived.push(new Uint8Array(data));
      events.heard();
    };
    this.#socket.onclose = () => this.fail(this.opening ? NO_ANSWER : "the connection was closed");
  }

  /** @param {import("./shell.js").PythonBytes} bytes */
  send(bytes) {
    const message = bytes.toJs();
    this.#store.afterSaving(() => {
      if (this.opening) {
        if (!this.#lossy || this.#early.length < MAX_EARLY) this.#early.push(message);
      } else if (this.#socket.readyState === WebSocket.OPEN) {
        const isBehind = this.#socket.bufferedAmount > MAX_UNSENT_BYTES;
        if (!(this.#lossy && isBehind)) this.#socket.send(message);
      }
    });
  }

  take() {
    return this.#arrived.shift();
  }

  /** @param {string} why */
  fail(why) {
    this.failure = why;
    this.close();
  }

  close() {
    if (!this.#socket.onclose) return;
    clearTimeout(this.#deadline);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.opening = false;
    this.#store.afterSaving(() => this.#socket.close());
    this.#events.ended(this.#lossy && performance.now() - this.#heardAt > STALL_MS);
  }
}
