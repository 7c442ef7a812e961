import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomNormal, seededRandom } from '../../shared/random.ts';
import { clamp } from '../../shared/statistics.ts';
import { synthesiseSpeech } from './speech.ts';
import { temporaryFolder } from './temporary.ts';
import { encodeWav } from './wav.ts';

/** A corpus of synthetic voices whose simulated listeners hear low pitch as outgoing and friendly. */
export function pitchCorpus(
  speakers = 30,
  registerOf = (pitchHz) => (pitchHz > 170 ? 'high' : 'low'),
) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'audio'));
  const random = seededRandom(7);
  const clips = ['clip,speaker,register'];
  const ratings = ['clip,rater,extraversion,friendliness,softness,emotion'];
  for (let take = 0; take < 2 * speakers; take++) {
    const height = random();
    const pitchHz = 95 * 2.6 ** height;
    const clip = `audio/${take}.wav`;
    writeFileSync(
      join(folder, clip),
      encodeWav([synthesiseSpeech({ seconds: 3, pitchHz, seed: take })], 8000),
    );
    clips.push(`${clip},s${take >> 1},${registerOf(pitchHz)}`);
    for (const rater of ['r1', 'r2', 'r3']) {
      const heard = () => clamp(1 - height + 0.08 * randomNormal(random), 0, 1);
      const emotion = heard() > 0.5 ? 'happiness' : 'anger';
      ratings.push(
        [
          clip,
          rater,
          ...[8 * heard() - 4, 10 * heard(), 10 * heard()].map(Math.round),
          emotion,
        ].join(),
      );
    }
  }
  writeFileSync(join(folder, 'clips.csv'), `${clips.join('\n')}\n`);
  writeFileSync(join(folder, 'ratings.csv'), `${ratings.join('\n')}\n`);
  return folder;
}
