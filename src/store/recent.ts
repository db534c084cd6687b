/** A map that forgets its oldest entries, for what nobody reports the end of. */
export class Recent<Value> extends Map<string, Value> {
  readonly #limit: number;

  constructor(limit = 1000) {
    super();
    this.#limit = limit;
  }

  override set(key: string, value: Value): this {
    super.delete(key);
    super.set(key, value);
    if (this.size > this.#limit) super.delete(this.keys().next().value ?? "");
    return this;
  }

  /** Gives an entry and removes it. */
  take(key: string): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}

/** A pure function of a text that remembers its latest answers. */
export function memoized<T>(work: (text: string) => T, limit = 1000): (text: string) => T {
  const known = new Recent<T>(limit);
  return (text) => {
    if (!known.has(text)) known.set(text, work(text));
    return known.get(text) as T;
  };
}
