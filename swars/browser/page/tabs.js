// One tab at a time plays under a login: two would sign different histories of one match.
// The Web Locks API would do this, but a page on plain HTTP does not have it.

const ANSWER_MS = 400;

export class TabClaim {
  #channel;
  /** When this tab began to play. 0 while it does not. */
  #since = 0;
  #onAnswer = () => {};

  /** @param {string} root @param {() => void} onLoss Must stop all use of the storage at once. */
  constructor(root, onLoss) {
    this.#channel = new BroadcastChannel(`swars ${root}`);
    this.#channel.onmessage = ({ data }) => {
      if (data === "answer") this.#onAnswer();
      if (!this.#since) return;
      if (typeof data === "number" && data >= this.#since) {
        this.#since = 0;
        onLoss();
      }
      if (data !== "answer") this.#channel.postMessage("answer");
    };
  }

  isTaken() {
    return this.#ask("who plays?");
  }

  async take() {
    this.#since = Date.now();
    await this.#ask(this.#since);
  }

  /** @param {string | number} message @returns {Promise<boolean>} Whether a tab answered. */
  #ask(message) {
    return new Promise((resolve) => {
      this.#onAnswer = () => resolve(true);
      this.#channel.postMessage(message);
      setTimeout(resolve, ANSWER_MS, false);
    });
  }
}
