import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { collectVoices } from '../../functions/training/collect.ts';
import { loadExamples } from '../../shared/corpus/examples.ts';
import { readCorpus } from '../../shared/corpus/read.ts';
import { FEATURE_VERSIONS } from '../../shared/features/catalogue.ts';
import { runOnCorpus } from '../support/import-and-train.ts';
import { startProxy } from '../support/proxy.ts';
import { seedClips, syntheticSpeaker } from '../support/rated-voices.ts';
import { startService } from '../support/service.ts';
import { joined, silence } from '../support/sounds.ts';
import { synthesiseSpeech } from '../support/speech.ts';
import { temporaryFolder } from '../support/temporary.ts';
import { httpFor } from '../support/training.ts';
import { encodeWav } from '../support/wav.ts';

const service = await startService();
const proxy = await startProxy(service.url);
const http = httpFor(service);
Object.assign(process.env, service.awsEnv);
afterAll(() => {
  proxy.stop();
  return service.stop();
});

function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), Array.isArray(content) ? content.join('\n') : content);
  }
  return folder;
}

/** Kills an import as its nth POST to `path` passes, and gives the way to deliver that request. */
async function cutOff(corpus, path, nth) {
  const killer = new AbortController();
  let seen = 0;
  let deliver: () => Promise<{ status: number }>;
  proxy.interfere(async (message, forward) => {
    const counts = message.method === 'POST' && message.path.startsWith(path);
    if (!counts || ++seen !== nth) return forward();
    deliver = forward;
    killer.abort();
  });
  await runOnCorpus('import', corpus, { ...service, url: proxy.url }, killer.signal);
  return deliver;
}

test('several voices to a recording reach training as they reach evaluate', async () => {
  const [low, high] = [105, 230].map((pitchHz) => synthesiseSpeech({ pitchHz, seed: pitchHz }));
  const gap = silence(4.5);
  const corpus = folderOf({
    'stereo.wav': encodeWav([joined(gap, low), joined(high, gap)], 8000),
    'mono.wav': encodeWav([joined(low, silence(0.8), high)], 8000),
    'spare.wav': encodeWav([joined(gap, gap), joined(low, gap), joined(gap, high)], 8000),
    'clips.csv': [
      'clip,voice,speaker,role',
      ...['stereo', 'mono', 'spare'].flatMap((name) => [
        `${name}.wav,1,${name}-b,caller`,
        `${name}.wav,0,${name}-a,agent`,
      ]),
    ],
    'ratings.csv': [
      'clip,voice,rater,friendliness',
      ...['stereo', 'mono', 'spare'].flatMap((name) => [`${name}.wav,0,r,2`, `${name}.wav,1,r,9`]),
    ],
  });
  expect(await runOnCorpus('import', corpus, service)).toMatchObject({
    status: 0,
    ratings: { sent: 6 },
  });
  expect(await runOnCorpus('import', corpus, service)).toMatchObject({
    clips: { alreadyThere: 3 },
    ratings: { sent: 0 },
  });

  const bySpeaker = (voices) =>
    Object.fromEntries(
      voices.map(({ speaker, clip, voice, groups, ratings, summary }) => [
        speaker,
        { clip, voice, groups, ratings, windows: summary.windows },
      ]),
    );
  const groups = Object.keys(FEATURE_VERSIONS);
  const { examples } = await loadExamples(await readCorpus(corpus), { groups });
  expect(examples).toHaveLength(6);
  expect(bySpeaker((await collectVoices(new Date())).voices)).toEqual(bySpeaker(examples));
});

test('imports that are cut off leave each clip and each identical vote there once', async () => {
  const voices = Array.from({ length: 12 }, (_, index) => syntheticSpeaker(index));
  // The first clip's votes fill two requests with the same rows, and run into a third.
  const votesFor = (index) => (index === 0 ? 10_050 : 3);
  const corpus = folderOf({
    ...Object.fromEntries(voices.map(({ name, wav }) => [name, wav])),
    'clips.csv': ['clip,speaker', ...voices.map(({ name, speaker }) => `${name},${speaker}`)],
    'ratings.csv': [
      'clip,rater,emotion',
      ...voices.flatMap(({ name }, index) => Array(votesFor(index)).fill(`${name},,anger`)),
    ],
  });
  const lateUpload = await cutOff(corpus, '/v1/clips', 5);
  const lateRatings = await cutOff(corpus, '/v1/ratings', 2);
  expect(await runOnCorpus('import', corpus, service)).toMatchObject({
    status: 0,
    clips: { uploaded: 0, alreadyThere: 12 },
    ratings: { alreadyThere: 5000, sent: 5083 },
  });
  // The requests that were in flight arrive only now.
  expect([(await lateUpload()).status, (await lateRatings()).status]).toEqual([202, 200]);

  const stored = (await collectVoices(new Date())).voices.filter(({ clip }) => /^voice/.test(clip));
  expect(Object.fromEntries(stored.map(({ clip, ratings }) => [clip, ratings.length]))).toEqual(
    Object.fromEntries(voices.map(({ name }, index) => [name, votesFor(index)])),
  );
  expect((await http.ok('GET', '/v1/clips')).items).toHaveLength(3 + 12);
});

test('a large batch finds its clips by name as a small one does', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `caf\u00e9-${index}.wav`);
  const ids = await seedClips([...names, names[0]].map((name) => ({ name })));
  const post = (some) => {
    const ratings = some.map((name) => ({ clip: name.normalize('NFD'), softness: 1 }));
    return http.call('POST', '/v1/ratings?batch=named', { ratings });
  };
  expect((await post(names)).body.code).toBe('conflict');
  expect((await post([...names.slice(1), 'absent.wav'])).body.detail).toContain('absent.wav');
  expect((await post(names.slice(1))).body.clips).toBe(149);
  const { items } = await http.ok('GET', '/v1/ratings?batch=named');
  expect(items.map(({ clip }) => clip).sort()).toEqual(ids.slice(1, -1).sort());
});
