import { mkdir } from 'node:fs/promises';
import { ClassicLevel } from 'classic-level';

export type Change = { type: 'put'; key: string; value: unknown } | { type: 'del'; key: string };

/** Bounds on the part of a key that follows its prefix. */
export interface Range {
  gt?: string;
  gte?: string;
  lt?: string;
  lte?: string;
  reverse?: boolean;
  limit?: number;
}

const LAST_CHARACTER = '\u{10ffff}';
const [FIRST_KEY, LAST_KEY] = ['!', '~'];

/** Committed beside a deletion whose bytes must not stay on disk. */
export const PURGE_WANTED: Change = { type: 'put', key: LAST_KEY, value: true };

/**
 * The one ordered store behind tables, object listings, events and executions. Changes that arrive
 * together go to disk as one atomic, synced batch, so a commit that has resolved survives a kill.
 */
export class Journal {
  readonly #level: ClassicLevel<string, unknown>;
  #staged: Change[] = [];
  #nextBatch: Promise<void> | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #writeFailed = false;

  private constructor(path: string) {
    this.#level = new ClassicLevel(path, { valueEncoding: 'json' });
  }

  static async open(path: string): Promise<Journal> {
    await mkdir(path, { recursive: true, mode: 0o700 });
    const journal = new Journal(path);
    await journal.#level.open();
    return journal;
  }

  /** A trip to the thread pool costs more than the read, but can wait for a store that reopens. */
  async read<Value>(key: string): Promise<Value | undefined> {
    const level = this.#level;
    return (level.status === 'open' ? level.getSync(key) : await level.get(key)) as Value;
  }

  /** The entries under a prefix, in the order of their keys' bytes, without the prefix. */
  async *entries<Value>(prefix: string, range: Range = {}): AsyncGenerator<[string, Value]> {
    const { gt, gte = '', lt = LAST_CHARACTER, lte, reverse, limit } = range;
    const entries = this.#level.iterator({
      ...(gt === undefined ? { gte: prefix + gte } : { gt: prefix + gt }),
      ...(lte === undefined ? { lt: prefix + lt } : { lte: prefix + lte }),
      reverse,
      limit,
    });
    for await (const [key, value] of entries) yield [key.slice(prefix.length), value as Value];
  }

  /** Adds changes to the batch of the commit that follows in the same tick. */
  stage(changes: Change[]): void {
    for (const change of changes) this.#staged.push(change);
  }

  commit(changes: Change[]): Promise<void> {
    this.stage(changes);
    this.#nextBatch ??= this.#inTurn(() => this.#writeBatch());
    return this.#nextBatch;
  }

  /** Opens the store again where a full disk has left it closed. */
  async recover(): Promise<void> {
    if (this.#level.status !== 'open') await this.#inTurn(() => this.#level.open());
  }

  /** Rewrites the files, which otherwise keep the bytes of deleted entries. */
  async purge(): Promise<void> {
    if (!(await this.read(LAST_KEY))) return;
    // LevelDB rewrites its deepest files only when newer ones overlap them. So what is in memory
    // goes to a file first, and then a change that spans all keys is pushed down through it.
    await this.#level.compactRange(LAST_KEY, LAST_KEY);
    await this.commit([FIRST_KEY, LAST_KEY].map((key) => ({ type: 'del', key })));
    await this.#level.compactRange(FIRST_KEY, LAST_KEY);
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#level.close());
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #writeBatch(): Promise<void> {
    const batch = this.#staged;
    this.#staged = [];
    this.#nextBatch = undefined;
    // LevelDB cannot read past a half-written record, so a failed write needs a fresh log.
    if (this.#writeFailed) {
      await this.#level.close();
      await this.#level.open();
    }
    this.#writeFailed = true;
    await this.#level.batch(batch, { sync: true });
    this.#writeFailed = false;
  }
}
