// The sprites, in whatever colour is asked for. A canvas cannot tint as it draws, so copies are kept.

/** Of each of red, green and blue, to the brightest that a tint may be. */
const SHADES = 24;
const MAX_COPIES = 400;

export class Sprites {
  /** @type {ImageBitmap[]} */
  #originals = [];
  /** @type {Map<number, ImageBitmap>} */
  #copies = new Map();

  /** @param {Record<string, ArrayBuffer>} files As PNG. Their order gives their numbers. */
  async load(files) {
    /** @param {[string, ArrayBuffer]} entry */
    const decode = async ([name, file]) => {
      const whole = await createImageBitmap(new Blob([file]));
      // Lines are joined end to end, so theirs is only a cross-section.
      return name === "beam"
        ? createImageBitmap(whole, whole.width / 2, 0, 1, whole.height)
        : whole;
    };
    this.#originals = await Promise.all(Object.entries(files).map(decode));
  }

  /**
   * To be drawn with an opacity of `strength`, over the whole number that is next above that.
   * @param {number} number
   * @param {number} red
   * @param {number} green
   * @param {number} blue
   * @param {number} strength
   */
  tinted(number, red, green, blue, strength) {
    const gain = Math.max(Math.ceil(strength), 1);
    const r = Math.round((red / strength) * SHADES);
    const g = Math.round((green / strength) * SHADES);
    const b = Math.round((blue / strength) * SHADES);
    const key = (((number * 8 + gain) * 32 + r) * 32 + g) * 32 + b;
    return this.#copies.get(key) ?? this.#copy(key, number, [r, g, b], gain);
  }

  /** @param {number} key @param {number} number @param {number[]} shades @param {number} gain */
  #copy(key, number, shades, gain) {
    if (this.#copies.size >= MAX_COPIES) {
      for (const copy of this.#copies.values()) copy.close();
      this.#copies.clear();
    }
    const original = this.#originals[number];
    const canvas = new OffscreenCanvas(original.width, original.height);
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) return original;
    context.drawImage(original, 0, 0);
    const image = context.getImageData(0, 0, canvas.width, canvas.height);
    const pixels = image.data;
    for (let at = 0; at < pixels.length; at += 4) {
      // Light that is stronger than opaque burns toward white.
      const opacity = (pixels[at + 3] / 255) * gain;
      for (let part = 0; part < 3; part++) {
        pixels[at + part] *= (shades[part] / SHADES) * Math.max(opacity, 1);
      }
      pixels[at + 3] = opacity * 255;
    }
    context.putImageData(image, 0, 0);
    const copy = canvas.transferToImageBitmap();
    this.#copies.set(key, copy);
    return copy;
  }
}
