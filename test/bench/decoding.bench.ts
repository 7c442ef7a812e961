import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { FIXTURE_FOLDER } from '../shared/audio/fixtures.ts';
import { dataPath } from '../support/data.ts';
import { decodeFile } from '../support/decode.ts';
import type { Row } from './row.ts';

const FORMS = [
  ['8 kHz FLAC', 8000, 'flac'],
  ['44.1 kHz WAV', 44_100, 'wav'],
  ['48 kHz WAV', 48_000, 'wav'],
  ['44.1 kHz MP3', 44_100, 'mp3'],
  ['44.1 kHz M4A', 44_100, 'm4a'],
  ['48 kHz Opus', 48_000, 'opus'],
] as const;
const WASM_FIXTURES = [
  'mono.mp3',
  'stereo.m4a',
  'stereo.opus',
  'vorbis.ogg',
  'speech.amr',
  'ac3.mp4',
  'mono.wma',
];

function ffmpeg(...options: string[]): void {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...options]);
}

async function medianMs(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

async function speedRows(folder: string): Promise<Row[]> {
  const speech = ['-stream_loop', '1', '-i', dataPath('formats/speech/reference.wav'), '-t', '10'];
  const rows: Row[] = [];
  for (const [form, rateHz, extension] of FORMS) {
    const path = join(folder, `clip.${extension}`);
    ffmpeg(...speech, '-ar', String(rateHz), path);
    const ours = await medianMs(41, () => decodeFile(path));
    const theirs = await medianMs(5, () =>
      ffmpeg('-i', path, '-ar', '8000', join(folder, '8.wav')),
    );
    rows.push({
      what: `10 s of ${form} to 8 kHz samples, warm`,
      ours: `${ours.toFixed(1)} ms`,
      beside: `an ffmpeg process, ${theirs.toFixed(0)} ms`,
      result: `${(theirs / ours).toFixed(1)} times`,
      target: 'faster',
      met: ours < theirs,
    });
  }
  return rows;
}

/** WebAssembly heaps count as external memory. */
async function externalMbAfter(clips: number): Promise<number> {
  for (let clip = 0; clip < clips; clip++) {
    await decodeFile(join(FIXTURE_FOLDER, WASM_FIXTURES[clip % WASM_FIXTURES.length]));
  }
  setFlagsFromString('--expose-gc');
  // A dropped heap is released some time after the collection that finds it.
  for (let round = 0; round < 3; round++) {
    runInNewContext('gc()');
    await setTimeout(50);
  }
  return process.memoryUsage().external / 2 ** 20;
}

async function memoryRow(): Promise<Row> {
  const early = await externalMbAfter(15 * WASM_FIXTURES.length);
  const late = await externalMbAfter(1430 * WASM_FIXTURES.length);
  return {
    what: 'Decoders’ memory after 10,000 more short clips in seven codecs',
    ours: `${late.toFixed(1)} MB`,
    beside: `after 100, ${early.toFixed(1)} MB`,
    result: `${(late - early).toFixed(1)} MB more`,
    target: 'under 1 MB more',
    met: late - early < 1,
  };
}

export default async function (): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'demeanor-'));
  try {
    return [...(await speedRows(folder)), await memoryRow()];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
