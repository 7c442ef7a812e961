/**
 * `tsx test/service/make-data-folder.ts FOLDER` fills a data folder with a little of everything,
 * to be kept under test/fixtures/data-folders when a release changes a stored format.
 */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { speechWav } from '../support/clips.ts';
import { startService } from '../support/service.ts';
import { httpFor } from '../support/training.ts';

const dataDir = process.argv[2];
const service = await startService({ dataDir });
const http = httpFor(service);
for (const [speaker, pitchHz] of [
  ['low', 110],
  ['high', 220],
] as const) {
  await http.upload(speechWav({ pitchHz }), {
    speaker,
    name: `${speaker}.wav`,
    'metadata.room': 'é',
  });
}
await http.ok(
  'POST',
  '/v1/ratings?batch=first',
  'clip,rater,friendliness\nlow.wav,007,3\nhigh.wav,007,8\n',
);
await http.ok('POST', '/v1/keys', { name: 'backend', role: 'app' });
const modelFile = join(import.meta.dirname, '../fixtures/models/format-1-paper.json');
await http.ok('POST', '/v1/models', JSON.parse(readFileSync(modelFile, 'utf8')));
await http.ok('GET', '/v1/speakers/low');
await http.train();
await service.stop();
for (const name of ['lock', 'service.log', 'journal/LOG', 'journal/LOCK']) {
  rmSync(join(dataDir, name), { recursive: true });
}
