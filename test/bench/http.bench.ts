import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '../../functions/contract/client.ts';
import { build } from '../../infra/build/steps.ts';
import { DIST } from '../../infra/paths.ts';
import { dataPath } from '../support/data.ts';
import { startService } from '../support/service.ts';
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
    const analyze = (round: number) => client.analyze({ bytes: clips[round % CLIPS] });
    const [inProcess, overHttp] = await medianTimes(200, [
      (round) => library.analyze(clips[round % CLIPS]),
      analyze,
    ]);
    const [analysed, ready] = await medianTimes(80, [
      analyze,
      async (round) => {
        const { id } = await client.upload(clips[round % CLIPS], { speaker: `s${round % 9}` });
        const { status } = await client.waitForClip(id);
        if (status !== 'ready') throw new Error(`The clip is ${status}.`);
      },
    ]);
    return [
      row('`POST /v1/analyze`, warm, 10 s clip', overHttp, 'the library', inProcess, 5),
      row('Upload to `ready`, 10 s clip', ready, '`POST /v1/analyze`', analysed, 80),
    ];
  } finally {
    await service.stop();
  }
};
