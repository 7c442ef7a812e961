import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import db from 'dynalite/db/index.js';
import { type Change, Journal } from '../../infra/local/journal.ts';
import { logPath } from '../../infra/local/log.ts';
import { startLocalService } from '../../infra/local/service.ts';
import { readStack } from '../../infra/local/template.ts';
import { LAMBDA_ROOT, TEMPLATE } from '../../infra/paths.ts';
import { speechWav } from '../support/clips.ts';
import { buildService } from '../support/service.ts';
import { temporaryFolder } from '../support/temporary.ts';
import { httpFor } from '../support/training.ts';
import type { Row } from './row.ts';

const CLIPS = 20;
const LAMBDA_GB = 1769 / 1024;

/** List prices in dollars for us-east-1, without the free tier. */
const PRICE = {
  gbSecond: 0.0000133334,
  invocation: 0.2e-6,
  apiRequest: 1e-6,
  writeUnit: 0.625e-6,
  read: 0.125e-6,
  objectWrite: 5e-6,
  objectRead: 0.4e-6,
  logGb: 0.5,
  /** With point-in-time recovery. */
  tableGbMonth: 0.25 + 0.2,
  objectGbMonth: 0.023,
};

/** Counts what AWS would bill, from the calls that arrive and the entries that are written. */
async function meter(work: () => Promise<void>) {
  const used = { writeUnits: 0, dueIndexWrites: 0, reads: 0, objectWrites: 0, objectReads: 0 };
  const sizes = new Map<string, number>();
  const onRequest = ({ request: { url, method, headers } }) => {
    if (/Get|Query/.test(headers['x-amz-target'])) used.reads++;
    if (!url.startsWith('/_aws/s3/')) return;
    if (method === 'PUT' || url.includes('versions')) used.objectWrites++;
    else used.objectReads++;
  };
  const onChange = (change: Change) => {
    if (!/^(item|index)\//.test(change.key)) return;
    const bytes = change.type === 'put' ? db.itemSize(change.value) : 0;
    // DynamoDB leaves an index entry alone when nothing in it changes.
    if (change.key.startsWith('index/') && sizes.get(change.key) === bytes) return;
    used.writeUnits += Math.ceil(Math.max(bytes, sizes.get(change.key) ?? 1) / 1024);
    used.dueIndexWrites += Number(change.key.includes('/byDue/'));
    sizes.set(change.key, bytes);
  };
  const { stage } = Journal.prototype;
  Journal.prototype.stage = function (changes) {
    changes.forEach(onChange);
    stage.call(this, changes);
  };
  subscribe('http.server.request.start', onRequest);
  await work();
  unsubscribe('http.server.request.start', onRequest);
  Journal.prototype.stage = stage;
  return { ...used, tableBytes: [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0) };
}

/** Each clip is uploaded, and then awaited with `wait`, one at a time on warm functions. */
async function costOf(seconds: number): Promise<Row> {
  const dataDir = temporaryFolder();
  const stack = { ...readStack(TEMPLATE), schedules: [] };
  const service = await startLocalService({ stack, bundleDir: LAMBDA_ROOT, dataDir, port: 0 });
  const wav = speechWav({ seconds });
  const uploadAll = async () => {
    for (let clip = 0; clip < CLIPS; clip++) {
      await httpFor(service).upload(wav, { speaker: `${clip}`, name: `${clip}.wav` });
    }
  };
  await uploadAll();
  const warmUpBytes = readFileSync(logPath(dataDir)).length;
  const used = await meter(uploadAll);
  await service.stop();

  const log = readFileSync(logPath(dataDir)).subarray(warmUpBytes);
  const lines = log
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const timed = lines.filter(({ milliseconds }) => milliseconds !== undefined);
  const of = (name: string) => timed.filter((line) => line.service.endsWith(name));
  const ms = (name: string) => of(name).reduce((sum, line) => sum + line.milliseconds, 0);
  const running = ((ms('api') + ms('extract')) / 1000) * LAMBDA_GB * PRICE.gbSecond;
  const calls =
    timed.length * PRICE.invocation +
    of('api').length * PRICE.apiRequest +
    used.writeUnits * PRICE.writeUnit +
    used.reads * PRICE.read +
    used.objectWrites * PRICE.objectWrite +
    used.objectReads * PRICE.objectRead +
    (log.length / 2 ** 30) * PRICE.logGb;
  const monthly =
    (used.tableBytes * PRICE.tableGbMonth + CLIPS * wav.length * PRICE.objectGbMonth) / 2 ** 30;
  const each = (total: number) => (total / CLIPS).toFixed(0);
  const perThousandMinutes = (total: number) =>
    `$${((total / CLIPS / seconds) * 60_000).toFixed(3)}`;
  return {
    what: `AWS's list price for 1,000 minutes in clips of ${seconds} s`,
    ours:
      `a clip: extractor ${each(ms('extract'))} ms, API ${each(ms('api'))} ms, ` +
      `${each(used.writeUnits)} write units (${each(used.dueIndexWrites)} on the due index), ` +
      `${each(used.reads)} reads, ${each(used.tableBytes / 1000)} kB in tables`,
    beside: '',
    result: `${perThousandMinutes(running)} running, ${perThousandMinutes(calls)} calls, ${perThousandMinutes(monthly)} a month stored`,
    target: 'none',
    met: true,
  };
}

export default async function (): Promise<Row[]> {
  await buildService();
  return [await costOf(10), await costOf(180)];
}
