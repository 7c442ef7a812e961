import { measureFrames } from '../../shared/acoustics/frames.ts';
import { STEP_SAMPLES } from '../../shared/acoustics/grid.ts';
import type { Random } from '../../shared/random.ts';
import { RATE_HZ } from '../support/sounds.ts';
import { between, filtered, spedUp } from './rooms.ts';

/**
 * Makes a way of sounding as if shouting, fully at a `degree` of 1: up to twice the pitch, a
 * brighter source, a weaker fundamental and a more open mouth. The actors seldom go so far.
 */
export function arousal(degree: number, random: Random): (samples: Float32Array) => Float32Array {
  const pitchFactor = between(1.5, 2.1, random) ** degree;
  const opening = 1 + degree * between(0, 0.05, random);
  const brightness = degree * between(0.2, 0.95, random);
  const lowestHz = 80 + degree * between(50, 450, random);
  return (samples) => {
    const raised = spedUp(repitched(samples, pitchFactor), opening);
    const bright = raised.map((sample, i) => sample - brightness * raised[Math.max(i - 1, 0)]);
    return filtered(bright, lowestHz, 'high');
  };
}

/** Pitch-synchronous overlap and add: the same periods at another spacing, so formants stay. */
function repitched(samples: Float32Array, factor: number): Float32Array {
  const { pitchHz } = measureFrames(samples);
  const pitchAt = (time: number): number => pitchHz[Math.floor(time / STEP_SAMPLES)] ?? 0;
  const periodAt = (time: number): number =>
    pitchAt(time) > 0 ? RATE_HZ / pitchAt(time) : STEP_SAMPLES;
  const marks = [];
  for (let mark = 0; mark < samples.length; mark = Math.round(mark + periodAt(mark))) {
    const reach = pitchAt(mark) > 0 ? Math.floor(periodAt(mark) / 6) : 0;
    for (let i = mark - reach, last = mark + reach; i <= last; i++) {
      if (samples[i] > samples[mark]) mark = i;
    }
    marks.push(mark);
  }
  const result = new Float32Array(samples.length);
  for (let time = 0, nearest = 0; time < samples.length; ) {
    while (marks[nearest + 1] - time < time - marks[nearest]) nearest++;
    const mark = marks[nearest];
    const period = periodAt(mark) / (pitchAt(mark) > 0 ? factor : 1);
    const half = Math.round(Math.min(periodAt(mark), 1.3 * period));
    for (let i = -half; i <= half; i++) {
      const gain = Math.cos((Math.PI * i) / (2 * half)) ** 2;
      result[Math.round(time) + i] += gain * (samples[mark + i] ?? 0);
    }
    time += period;
  }
  return result;
}
