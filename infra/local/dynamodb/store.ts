import { Readable } from 'node:stream';
import db from 'dynalite/db/index.js';
import { AwsError } from '../aws-error.ts';
import { type Change, type Journal, PURGE_WANTED, type Range } from '../journal.ts';
import { KeyedLock } from '../keyed-lock.ts';
import type { TableSpec } from '../specs.ts';

type Done = (error?: unknown, value?: unknown) => void;

export const itemPrefix = (table: string): string => `item/${table}/`;
export const indexPrefix = (table: string, index = ''): string =>
  `index/${table}/${index && `${index}/`}`;

/**
 * The storage that dynalite's operations run on. Its own writes an item and its index entries one
 * by one and never syncs; this one commits them together, so a kill cannot leave them at odds.
 */
export function createStore(tables: TableSpec[], journal: Journal): object {
  const locks = new KeyedLock();

  // `Readable.map` would cost several promises and an AbortController for each query.
  async function* valuesUnder(prefix: string, range: Range): AsyncGenerator<object> {
    for await (const [, value] of journal.entries<object>(prefix, range)) yield value;
  }

  const commit = (change: Change, done: Done): void => {
    journal
      .commit(change.type === 'del' ? [change, PURGE_WANTED] : [change])
      .then(() => done(), done);
  };

  // dynalite writes the item as soon as its index entries call back, which is in the same tick.
  const stage = (change: Change, done: Done): void => {
    journal.stage([change]);
    done();
  };

  const view = (prefix: string, write: typeof commit) => ({
    put: (key: string, value: object, done: Done) =>
      write({ type: 'put', key: prefix + key, value }, done),
    del: (key: string, done: Done) => write({ type: 'del', key: prefix + key }, done),
    get: (key: string, done: Done) => {
      journal.read(prefix + key).then((value) => done(null, value), done);
    },
    lock: async (key: string, work: (release: (done: Done) => Done) => void) => {
      const release = await locks.acquire(prefix + key);
      work((done) => (error, value) => {
        release();
        done(error, value);
      });
    },
    createValueStream: (range: Range) => Readable.from(valuesUnder(prefix, range)),
  });

  return {
    options: { maxItemSize: db.MAX_SIZE },
    getItemDb: (table: string) => view(itemPrefix(table), commit),
    getIndexDb: (_kind: string, table: string, index: string) =>
      view(indexPrefix(table, index), stage),
    getTable: (name: string, done: Done) => {
      const table = tables.find(({ TableName }) => TableName === name);
      if (table) done(null, table);
      else done(new AwsError(400, 'ResourceNotFoundException', `There is no table ${name}.`));
    },
  };
}
