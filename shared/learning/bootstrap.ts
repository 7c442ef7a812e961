import { seededRandom } from '../random.ts';
import { ascending, quantile } from '../statistics.ts';

/** Beyond this, intervals are so narrow that fewer resamples place their ends as well. */
const MANY_CLIPS = 1500;

export interface BootstrapOptions {
  seed: number;
  resamples?: number;
  /** The share of resamples inside the interval; the rest lies half on each side. */
  level?: number;
}

/**
 * Percentile intervals from drawing speakers with replacement, since one speaker's clips are not
 * independent. `speakers` has one entry per clip; `statistics` is told how often each clip was
 * drawn and returns any number of figures. A resample in which a figure is NaN is left out of it.
 */
export function speakerIntervals(
  speakers: readonly string[],
  statistics: (weights: Float64Array) => number[],
  { seed, resamples = speakers.length > MANY_CLIPS ? 100 : 400, level = 0.95 }: BootstrapOptions,
): [number, number][] {
  const indexOf = new Map([...new Set(speakers)].sort().map((name, index) => [name, index]));
  const speakerOf = Int32Array.from(speakers, (name) => indexOf.get(name) as number);
  const random = seededRandom(seed);
  const weights = new Float64Array(speakers.length);
  const draws = Array.from({ length: resamples }, () => {
    const counts = new Float64Array(indexOf.size);
    for (let draw = 0; draw < counts.length; draw++) counts[Math.floor(random() * counts.length)]++;
    for (let clip = 0; clip < weights.length; clip++) weights[clip] = counts[speakerOf[clip]];
    return statistics(weights);
  });
  return draws[0].map((_, figure) => {
    const sorted = ascending(draws.map((draw) => draw[figure]).filter(Number.isFinite));
    return [quantile(sorted, (1 - level) / 2), quantile(sorted, (1 + level) / 2)];
  });
}
