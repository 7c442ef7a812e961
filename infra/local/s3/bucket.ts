import { randomBytes } from 'node:crypto';
import { AwsError } from '../aws-error.ts';
import type { Change, Journal, Range } from '../journal.ts';
import { KeyedLock } from '../keyed-lock.ts';
import type { EventQueue, QueuedEvent } from '../lambda/events.ts';
import type { BucketSpec } from '../specs.ts';
import type { Blob, Blobs } from './blobs.ts';
import { createdEvents } from './notifications.ts';

/** The id of an object's only version in a bucket without versioning. */
const UNVERSIONED = 'null';

export interface Version {
  id: string;
  modifiedMs: number;
  /** Absent on a delete marker. */
  blob?: Blob;
  /** The content type and user metadata, given back on a read. */
  headers: Record<string, string>;
}

export interface Upload {
  via: 'Put' | 'Post';
  chunks: AsyncIterable<Buffer>;
  headers: Version['headers'];
  onlyIfAbsent?: boolean;
}

/** A bucket's objects: for each key, its versions, newest first. */
export class Bucket {
  readonly spec: BucketSpec;
  readonly blobs: Blobs;
  readonly #journal: Journal;
  readonly #events: EventQueue;
  readonly #locks = new KeyedLock();
  readonly #prefix: string;

  constructor(spec: BucketSpec, blobs: Blobs, journal: Journal, events: EventQueue) {
    this.spec = spec;
    this.blobs = blobs;
    this.#journal = journal;
    this.#events = events;
    this.#prefix = `object/${spec.name}/`;
  }

  async versions(key: string): Promise<Version[]> {
    return (await this.#journal.read<Version[]>(this.#prefix + key)) ?? [];
  }

  async *list(keyPrefix: string, range: Range = {}): AsyncGenerator<[string, Version[]]> {
    const entries = this.#journal.entries<Version[]>(this.#prefix + keyPrefix, range);
    for await (const [rest, versions] of entries) yield [keyPrefix + rest, versions];
  }

  /** The object and the events that announce it are committed together, or neither is. */
  async put(key: string, upload: Upload): Promise<Version & { blob: Blob }> {
    const blob = await this.blobs.write(upload.chunks);
    return this.#holding(key, async (before) => {
      if (upload.onlyIfAbsent && before[0]?.blob) {
        await this.blobs.remove(blob.id);
        throw new AwsError(412, 'PreconditionFailed', 'The object exists already.');
      }
      const version = { ...this.#newVersion(), blob, headers: upload.headers };
      const events = createdEvents(this.spec, key, version, upload.via);
      const after = this.spec.versioned ? [version, ...before] : [version];
      await this.#replace(key, before, after, [this.blobs.adopt(blob.id)], events);
      return version;
    });
  }

  /** Without a version's id, a versioned bucket only hides the object behind a delete marker. */
  delete(key: string, versionId?: string): Promise<void> {
    return this.update(key, (before) =>
      this.spec.versioned && versionId === undefined
        ? [this.#newVersion(), ...before]
        : before.filter(({ id }) => id !== (versionId ?? UNVERSIONED)),
    );
  }

  update(key: string, change: (versions: Version[]) => Version[]): Promise<void> {
    return this.#holding(key, (before) => this.#replace(key, before, change(before)));
  }

  #newVersion(): Version {
    const id = this.spec.versioned ? randomBytes(24).toString('base64url') : UNVERSIONED;
    return { id, modifiedMs: Date.now(), headers: {} };
  }

  async #holding<Result>(key: string, work: (now: Version[]) => Promise<Result>): Promise<Result> {
    const release = await this.#locks.acquire(key);
    return this.versions(key).then(work).finally(release);
  }

  async #replace(
    key: string,
    before: Version[],
    after: Version[],
    changes: Change[] = [],
    events: QueuedEvent[] = [],
  ): Promise<void> {
    const dropped = before.flatMap((it) => (it.blob && !after.includes(it) ? [it.blob.id] : []));
    const entry: Change =
      after.length > 0
        ? { type: 'put', key: this.#prefix + key, value: after }
        : { type: 'del', key: this.#prefix + key };
    const loosened = dropped.map((id) => this.blobs.loosen(id));
    await this.#events.publish(events, [entry, ...loosened, ...changes]);
    await Promise.all(dropped.map((id) => this.blobs.remove(id)));
  }
}
