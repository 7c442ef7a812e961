import db from 'dynalite/db/index.js';
import type { Change, Journal } from '../journal.ts';
import type { TableSpec } from '../specs.ts';
import { indexPrefix, itemPrefix } from './store.ts';

const CHANGES_PER_COMMIT = 500;

/** Builds a table's indexes afresh when an upgrade has changed them, as DynamoDB backfills one. */
export async function alignIndexes(table: TableSpec, journal: Journal): Promise<void> {
  const record = `indexes/${table.TableName}`;
  const wanted = JSON.stringify(table.GlobalSecondaryIndexes ?? []);
  if ((await journal.read(record)) === wanted) return;
  let changes: Change[] = [{ type: 'del', key: record }];
  for await (const change of rebuild(table, journal)) {
    if (changes.push(change) < CHANGES_PER_COMMIT) continue;
    await journal.commit(changes);
    changes = [];
  }
  await journal.commit([...changes, { type: 'put', key: record, value: wanted }]);
}

async function* rebuild(table: TableSpec, journal: Journal): AsyncGenerator<Change> {
  const { TableName: name, GlobalSecondaryIndexes: indexes = [] } = table;
  for await (const [key] of journal.entries(indexPrefix(name))) {
    yield { type: 'del', key: indexPrefix(name) + key };
  }
  for await (const [, item] of journal.entries<object>(itemPrefix(name))) {
    for (const entry of db.getIndexActions(indexes, null, item, table).puts) {
      yield { type: 'put', key: indexPrefix(name, entry.index) + entry.key, value: entry.item };
    }
  }
}
