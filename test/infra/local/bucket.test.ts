import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { Journal } from '../../../infra/local/journal.ts';
import { EventQueue } from '../../../infra/local/lambda/events.ts';
import { Functions } from '../../../infra/local/lambda/functions.ts';
import { ServiceLog } from '../../../infra/local/log.ts';
import { Blobs } from '../../../infra/local/s3/blobs.ts';
import { Bucket } from '../../../infra/local/s3/bucket.ts';
import { expireObjects } from '../../../infra/local/s3/lifecycle.ts';
import { temporaryFolder } from '../../support/temporary.ts';

const DAY_MS = 86_400_000;
const bytes = () => Readable.from([Buffer.from('voice')]);

async function openBucket(spec) {
  const folder = temporaryFolder();
  const journal = await Journal.open(join(folder, 'journal'));
  onTestFinished(() => journal.close());
  const log = new ServiceLog(folder, () => {});
  const blobs = new Blobs(join(folder, 'objects'), journal);
  await blobs.removeLoose();
  const events = new EventQueue(journal, new Functions([], folder, log), log);
  const bucket = new Bucket(
    { name: 'files', versioned: false, lifecycle: [], triggers: [], ...spec },
    blobs,
    journal,
    events,
  );
  return {
    bucket,
    put: (key, chunks = bytes()) => bucket.put(key, { via: 'Put', chunks, headers: {} }),
    files: () => readdirSync(join(folder, 'objects')),
  };
}

it('keeps no file of an upload that broke off, was never committed or was replaced', async () => {
  const { bucket, put, files } = await openBucket({});
  await put('a');
  const { blob } = await put('a');
  const broken = bytes().map(() => Promise.reject(new Error('cut off')));
  await expect(put('b', broken)).rejects.toThrow('cut off');
  await bucket.blobs.write(bytes());
  expect(files()).toHaveLength(2);
  await bucket.blobs.removeLoose();
  expect(files()).toEqual([blob.id]);
});

it('expires what is under the prefix, when its days are up', async () => {
  const { bucket, put, files } = await openBucket({
    lifecycle: [{ Prefix: 'work/', ExpirationInDays: 2 }],
  });
  await put('work/a');
  const { blob } = await put('models/a');
  await expireObjects(bucket, Date.now() + DAY_MS);
  expect(files()).toHaveLength(2);
  await expireObjects(bucket, Date.now() + 2 * DAY_MS);
  expect(files()).toEqual([blob.id]);
});
