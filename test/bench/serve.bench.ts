import { setTimeout as sleep } from 'node:timers/promises';
import { speechWav } from '../support/clips.ts';
import { type Service, startService } from '../support/service.ts';
import { httpFor } from '../support/training.ts';
import type { Row } from './row.ts';

const UPLOADERS = 16;
const SAMPLES = 1000;
const MOST_EXTRA_MS = 50;
const MOST_START_MS = 3000;

/** The time within which 99 requests in 100 are answered. */
async function healthMs({ url }: Service): Promise<number> {
  const times = [];
  while (times.length < SAMPLES) {
    const start = performance.now();
    await (await fetch(`${url}/health`)).text();
    times.push(performance.now() - start);
    await sleep(5);
  }
  return times.sort((a, b) => a - b)[SAMPLES * 0.99 - 1];
}

async function healthUnderLoad(service: Service): Promise<Row> {
  const http = httpFor(service);
  const voices = await http.uploadSpeakers(0, 80);
  const ratings = voices.map(({ id, liveliness }) => ({
    clip: id,
    extraversion: 4 - 8 * liveliness,
  }));
  await http.ok('POST', '/v1/ratings', { ratings });
  const idleMs = await healthMs(service);

  let isMeasuring = true;
  const keepDoing = async (work: () => Promise<unknown>) => {
    while (isMeasuring) await work();
  };
  const wav = speechWav({ seconds: 10 });
  const load = [
    ...Array.from({ length: UPLOADERS }, () => keepDoing(() => http.upload(wav, {}))),
    keepDoing(async () => {
      const { status, reason } = await http.train({ force: true, activate: false });
      if (status !== 'succeeded') throw new Error(`The training was ${status}: ${reason}`);
    }),
  ];
  const measured = healthMs(service).finally(() => {
    isMeasuring = false;
  });
  const [busyMs] = await Promise.all([measured, ...load]);
  return {
    what: `\`GET /health\` while ${UPLOADERS} uploads and a training run are in work, 99 in 100`,
    ours: `${busyMs.toFixed(1)} ms`,
    beside: `idle, ${idleMs.toFixed(1)} ms`,
    result: `${(busyMs - idleMs).toFixed(1)} ms more`,
    target: `${MOST_EXTRA_MS} ms more`,
    met: busyMs - idleMs <= MOST_EXTRA_MS,
  };
}

async function secondStart(dataDir: string): Promise<Row> {
  const start = performance.now();
  const service = await startService({ dataDir });
  await httpFor(service).ok('GET', '/v1/clips?limit=1');
  const ms = performance.now() - start;
  await service.stop();
  return {
    what: '`demeanor serve`, second start, until it lists a clip',
    ours: `${(ms / 1000).toFixed(2)} s`,
    beside: '',
    result: `${(ms / 1000).toFixed(2)} s`,
    target: `under ${MOST_START_MS / 1000} s`,
    met: ms < MOST_START_MS,
  };
}

export default async function (): Promise<Row[]> {
  const service = await startService();
  const health = await healthUnderLoad(service).finally(() => service.stop());
  return [health, await secondStart(service.dataDir)];
}
