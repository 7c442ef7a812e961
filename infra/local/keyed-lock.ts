/** Lets one holder at a time work on a key, in the order of asking. */
export class KeyedLock {
  readonly #last = new Map<string, Promise<void>>();

  /** Resolves, once the key is free, to the function that frees it again. */
  async acquire(key: string): Promise<() => void> {
    const before = this.#last.get(key);
    let release = (): void => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.#last.set(key, held);
    await before;
    return () => {
      if (this.#last.get(key) === held) this.#last.delete(key);
      release();
    };
  }
}
