import { expect, it } from 'vitest';
import { TrackOutline } from '../../../functions/extract/track-outline.ts';
import { measureFrames } from '../../../shared/acoustics/frames.ts';
import { median } from '../../../shared/statistics.ts';
import { synthesiseSpeech } from '../../support/speech.ts';

const speech = measureFrames(synthesiseSpeech({ seconds: 10, pitchHz: 150 }));
const silence = measureFrames(new Float32Array(80_000));

it('keeps a short recording frame by frame', () => {
  const outline = new TrackOutline();
  outline.add([speech], 0);
  const { stepSeconds, channels } = outline.tracks();
  expect([stepSeconds, channels[0].pitchHz.length]).toEqual([0.01, 1000]);
  expect(channels[0].pitchHz.map((hz) => hz !== null)).toEqual(
    [...speech.pitchHz].map((hz) => hz > 0),
  );
});

it('bounds a long one, and keeps its speech where it was', () => {
  const outline = new TrackOutline();
  for (let section = 0; section < 180; section++)
    outline.add([section === 3 ? speech : silence], section * 1000);
  const { startSeconds, stepSeconds, channels } = outline.tracks();
  const [{ pitchHz, syllables }] = channels;
  expect([pitchHz.length, syllables]).toEqual([1800 / stepSeconds, null]);
  expect(pitchHz.length).toBeLessThanOrEqual(6000);
  const times = pitchHz.flatMap((hz, i) => (hz ? [startSeconds + i * stepSeconds] : []));
  expect([times[0], times.at(-1)]).toEqual([expect.closeTo(30.2, 0), expect.closeTo(39.7, 0)]);
  expect(median(pitchHz.filter(Boolean)) / 150).toBeCloseTo(1, 0.7);
});
