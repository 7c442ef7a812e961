import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '../../functions/contract/client.ts';
import { build } from '../../infra/build/steps.ts';
import { DIST, LAMBDA_ROOT } from '../../infra/paths.ts';
import { dataPath } from '../support/data.ts';
import { type Service, startService } from '../support/service.ts';
import { medianTimes, ms } from './requests.ts';
import type { Row } from './row.ts';

const CLIPS = 40;

function row(what: string, ours: number, peer: string, theirs: number, most: number): Row {
  return {
    what,
    ours: ms(ours),
    beside: `${peer}: ${ms(theirs)}`,
    result: `${ms(ours - theirs)} more`,
    target: `at most ${most} ms more`,
    met: ours - theirs <= most,
  };
}

/** A new process that loads the bundle and reads one clip, with storage already running. */
function coldStart({ awsEnv }: Service, key: string, clipId: string) {
  const path = `/v1/clips/${clipId}`;
  const event = {
    version: '2.0',
    rawQueryString: '',
    headers: { authorization: `Bearer ${key}` },
    requestContext: { requestId: 'cold', http: { method: 'GET', path } },
  };
  const script = `
    const { handler } = await import('${pathToFileURL(join(LAMBDA_ROOT, 'handlers', 'api', 'handler.mjs'))}');
    const { statusCode } = await handler(${JSON.stringify(event)}, {});
    process.exit(statusCode === 200 ? 0 : 1);`;
  execFileSync(process.execPath, ['--input-type=module', '-e', script], { env: awsEnv });
}

export default async (): Promise<Row[]> => {
  const folder = dataPath('sspnet');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const clips = names
    .filter((name) => /\.(wav|flac)$/.test(name))
    .sort()
    .slice(0, CLIPS)
    .map((name) => readFileSync(join(folder, name)));
  await build(['core']);
  const library = await import(`${pathToFileURL(join(DIST, 'core', 'index.js'))}`);
  const service = await startService();
  try {
    const admin = createClient({ url: service.url, key: service.adminKey });
    const { key } = await admin.createKey({ body: { name: 'bench', role: 'app' } });
    const client = createClient({ url: service.url, key });
    let clipId = '';
    const analyze = (round: number) => client.analyze({ bytes: clips[round % CLIPS] });
    const [inProcess, overHttp] = await medianTimes(200, [
      (round) => library.analyze(clips[round % CLIPS]),
      analyze,
    ]);
    const [analysed, ready] = await medianTimes(80, [
      analyze,
      async (round) => {
        clipId = (await client.upload(clips[round % CLIPS], { speaker: `s${round % 9}` })).id;
        const { status } = await client.waitForClip(clipId);
        if (status !== 'ready') throw new Error(`The clip is ${status}.`);
      },
    ]);
    const [bare, cold] = await medianTimes(7, [
      () => execFileSync(process.execPath, ['-e', '0']),
      () => coldStart(service, key, clipId),
    ]);
    return [
      row('`POST /v1/analyze`, warm, 10 s clip', overHttp, 'the library', inProcess, 5),
      row('Upload to `ready`, 10 s clip', ready, '`POST /v1/analyze`', analysed, 80),
      row('API cold start, to a clip with its analysis', cold, '`node -e 0`', bare, 300),
    ];
  } finally {
    await service.stop();
  }
};
