/** A key stands alone if no other comes this close to it. Typing, pasting and key repeat are all faster. */
const ALONE_MS = 250;
/** The quiet that must follow new text, or a stray key. It outlasts the usual wait before a held key repeats. */
const READING_MS = 750;

type Timer = ReturnType<typeof setTimeout> | undefined;

/** Tells a key that was meant for what is on screen from one that was held, typed ahead or pasted. */
export class SteadyKeys {
  #isRead = false;
  #last = Number.NEGATIVE_INFINITY;
  #reading: Timer;
  #pending: Timer;

  /** The screen shows something new. */
  startReading(): void {
    this.#isRead = false;
    clearTimeout(this.#reading);
    // In two steps, so that input that piled up behind a busy process is read before the time is over.
    this.#reading = setTimeout(() => {
      this.#reading = setTimeout(() => {
        this.#isRead = true;
      }, READING_MS / 2);
    }, READING_MS / 2);
  }

  /** Notes any input, which cancels the key before it. Tells whether there was a pause first. */
  note(): boolean {
    clearTimeout(this.#pending);
    const gap = performance.now() - this.#last;
    this.#last = performance.now();
    return gap >= ALONE_MS;
  }

  /** Acts on a key if none follows it. Gives false if it came too soon. */
  press(needsReading: boolean, act: () => void): boolean {
    const isMeant = this.note() && (this.#isRead || !needsReading);
    this.startReading();
    if (isMeant) this.#pending = setTimeout(act, ALONE_MS);
    return isMeant;
  }

  close(): void {
    clearTimeout(this.#reading);
    clearTimeout(this.#pending);
  }
}
