import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureFrames } from '../../../shared/acoustics/frames.ts';
import { measureNuclei } from '../../../shared/acoustics/nuclei.ts';
import { toTextGrid } from '../../../shared/features/text-grid.ts';
import { measureTracks } from '../../../shared/features/tracks.ts';
import { correlation, mean } from '../../../shared/statistics.ts';
import { dataPath } from '../../support/data.ts';
import { decodeFile } from '../../support/decode.ts';
import { readInPraat, runPraat } from '../../support/praat.ts';
import { temporaryFolder } from '../../support/temporary.ts';
import { encodeWav } from '../../support/wav.ts';

const [samples] = await decodeFile(dataPath('formats/speech/reference.wav'));
const frames = measureFrames(samples);
const tracks = measureTracks(frames);

function saved(name: string, content: string | Uint8Array): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

test("nuclei's harmonicity agrees with Praat's", () => {
  const theirs = runPraat(`${readInPraat(saved('speech.wav', encodeWav([samples], 8000)))}
To Harmonicity (ac): 0.01, 75, 0.01, 3
${tracks.nuclei.map(({ start, end }) => `db = Get mean: ${start}, ${end}\nappendInfoLine: db`).join('\n')}
`).map(Number);
  const ours = measureNuclei(frames).map(({ harmonicityDb }) => harmonicityDb);
  const gap = mean(ours.map((db, i) => Math.abs(db - theirs[i])));
  console.log(
    `Harmonicity: ${gap.toFixed(1)} dB from Praat's, r = ${correlation(ours, theirs).toFixed(2)}`,
  );
  expect(gap).toBeLessThan(2);
  expect(correlation(ours, theirs)).toBeGreaterThan(0.9);
});

test('Praat reads every nucleus back from a TextGrid, beside a silent voice', () => {
  const silent = measureTracks(measureFrames(new Float32Array(0)));
  const voices = [silent, tracks].map((own, channel) => ({ channel, tracks: own }));
  const lines =
    runPraat(`${readInPraat(saved('speech.TextGrid', toTextGrid(voices, samples.length / 8000)))}
name$ = Get tier name: 4
appendInfoLine: name$
intervals = Get number of intervals: 4
for i to intervals
  label$ = Get label of interval: 4, i
  start = Get start time of interval: 4, i
  end = Get end time of interval: 4, i
  if label$ <> ""
    appendInfoLine: start, " ", end
  endif
endfor
`);
  expect(tracks.nuclei.length).toBeGreaterThan(5);
  expect(lines).toEqual([
    'voice 1 channel 1 nuclei',
    ...tracks.nuclei.map(({ start, end }) => `${start} ${end}`),
  ]);
});
