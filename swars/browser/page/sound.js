// Plays sounds, from the visitor's first click or key on. A browser allows none before that.

export class SoundPlayer {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Record<string, ArrayBuffer>} */
  #files = {};
  /** @type {Map<string, Promise<AudioBuffer>>} */
  #decoded = new Map();

  constructor() {
    const wake = () => {
      if (!self.AudioContext || navigator.userActivation?.hasBeenActive === false) return;
      this.#context ??= new AudioContext();
      if (this.#context.state !== "running") this.#context.resume().catch(() => {});
    };
    for (const gesture of ["pointerup", "mousedown", "keydown"]) addEventListener(gesture, wake);
    if (navigator.userActivation) wake(); // The click that led here may count.
  }

  /** @param {Record<string, ArrayBuffer>} files */
  load(files) {
    this.#files = files;
  }

  /** @param {string} name @param {number} pan From -1 to 1. @param {number} volume To 100. */
  async play(name, pan, volume) {
    const context = this.#context;
    if (context?.state !== "running" || !this.#files[name]) return;
    const decoding = this.#decoded.get(name) ?? context.decodeAudioData(this.#files[name]);
    this.#decoded.set(name, decoding);
    const source = new AudioBufferSourceNode(context, { buffer: await decoding });
    source
      .connect(new StereoPannerNode(context, { pan }))
      // Loudness is heard roughly as the square root of amplitude.
      .connect(new GainNode(context, { gain: (volume / 100) ** 2 }))
      .connect(context.destination);
    source.start();
  }
}
