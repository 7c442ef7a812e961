import { createHash } from 'node:crypto';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { startService } from '../support/service.ts';
import { temporaryFolder } from '../support/temporary.ts';
import { httpFor } from '../support/training.ts';

const FOLDERS = join(import.meta.dirname, '../fixtures/data-folders');

it.each(readdirSync(FOLDERS))('finds everything in a data folder of %s', async (name) => {
  const dataDir = temporaryFolder();
  cpSync(join(FOLDERS, name), dataDir, { recursive: true });
  const service = await startService({ dataDir });
  onTestFinished(() => service.stop());
  const get = (path) => httpFor(service).ok('GET', path);

  const { items: clips } = await get('/v1/clips');
  expect(clips).toMatchObject(
    ['high', 'low'].map((speaker) => ({
      speaker,
      name: `${speaker}.wav`,
      status: 'ready',
      metadata: { room: 'é' },
    })),
  );
  const clip = await get(`/v1/clips/${clips[0].id}`);
  expect(clip.analysis.durationSeconds).toBe(3);
  const audio = await fetch((await get(`/v1/clips/${clip.id}/audio`)).url);
  expect(
    createHash('md5')
      .update(Buffer.from(await audio.arrayBuffer()))
      .digest('hex'),
  ).toBe(clip.audio.md5);

  // Features of an earlier version are extracted again first.
  await eventually(async () => {
    const { traits } = await get('/v1/comparisons?a=speaker:high&b=speaker:low');
    expect(traits.extraversion.probability).toBeGreaterThan(0);
  });
  const { items: ratings } = await get('/v1/ratings');
  expect(
    ratings.map(({ rater, name, friendliness }) => [rater, name, friendliness]).sort(),
  ).toEqual([
    ['007', 'high.wav', 8],
    ['007', 'low.wav', 3],
  ]);
  expect((await get('/v1/speakers/low')).clips).toBe(1);
  expect((await get('/v1/models/traits-kept')).card.data.clips).toBe(60);
  expect((await get('/v1/keys')).items).toMatchObject([{ name: 'backend', role: 'app' }]);
  expect((await get('/v1/trainings')).items.at(-1)).toMatchObject({
    status: 'skipped',
    trigger: 'request',
  });
});
