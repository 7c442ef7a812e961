import { execFileSync } from 'node:child_process';
import { dataPath } from '../support/data.ts';
import type { Row } from './row.ts';

const CLIPS = 10_000;
const WARM_UP = 2000;

/** One clip in twenty goes through each WebAssembly decoder other than FLAC's. */
const SCRIPT = `
import { readFileSync, readdirSync } from 'node:fs';
import { analyze } from 'demeanor';
const [corpus, formats] = process.argv.slice(1);
const clips = readdirSync(corpus).slice(0, 500).map((name) => readFileSync(corpus + '/' + name));
const others = ['mp3_8k.mp3', 'm4a_aac16.m4a', 'opus.ogg', 'vorbis.ogg'].map((name) => readFileSync(formats + '/' + name));
for (let i = 1; i <= ${CLIPS}; i++) {
  await analyze(others[i % 20] ?? clips[i % clips.length]).catch((error) => {
    if (error.code !== 'no_speech' && error.code !== 'too_short') throw error;
  });
  if (i !== ${WARM_UP} && i !== ${CLIPS}) continue;
  gc();
  await new Promise((done) => setTimeout(done, 200));
  console.log(process.memoryUsage.rss() / 2 ** 20);
}`;

export default async function (): Promise<Row[]> {
  const args = [
    '--expose-gc',
    '--input-type=module',
    '-e',
    SCRIPT,
    dataPath('crema-d/audio'),
    dataPath('formats/speech'),
  ];
  const [early, late] = execFileSync(process.execPath, args, { encoding: 'utf8' })
    .split('\n')
    .map(Number);
  return [
    {
      what: `Resident memory after ${CLIPS} analyses in one process, five codecs`,
      ours: `${late.toFixed(0)} MB`,
      beside: `after ${WARM_UP}, ${early.toFixed(0)} MB`,
      result: `${(late - early).toFixed(0)} MB more`,
      target: 'no growth (within 10 %)',
      met: late <= 1.1 * early,
    },
  ];
}
