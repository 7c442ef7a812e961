import { ANALYSIS_RATE_HZ } from '../../audio/stream.ts';
import { type Frames, spansWhere } from '../frames.ts';
import { STEP_SAMPLES } from '../grid.ts';
import { type Excitation, measureExcitation } from './excitation.ts';

/** The folds go on vibrating faintly for a few frames after the pitch track ends. */
const FAINT_FRAMES = 3;
const FAINT_PERIODICITY = 0.45;

/** Heights and costs are in units of the excitation's root mean square. */
const LOWEST_PEAK = 0.5;
const HIGHEST_PEAK = 3;
const CYCLE_BONUS = 0.5;
const IRREGULARITY_COST = 14;
const RESTART_COST = 2;
/** A cycle's length, in periods of the pitch track. */
const SHORTEST_CYCLE = 0.5;
const LONGEST_CYCLE = 1.7;

export interface Closures {
  /** The sample at which the glottis closes in each cycle, in order. */
  instants: number[];
  polarity: Excitation['polarity'];
}

/**
 * Finds one glottal closure per cycle: of the peaks of the inverse-filtered signal, the chain that
 * is strongest while its steps keep near the pitch period, by dynamic programming.
 */
export function findClosures(frames: Frames, isWanted = (_frame: number) => true): Closures {
  const periods = vibrationPeriods(frames);
  const spans = spansWhere(frames.count, (frame) => periods[frame] > 0 && isWanted(frame));
  const excitation = measureExcitation(frames, spans);
  const instants = spans.flatMap(({ start, end }) =>
    bestChain(excitation, periods, start * STEP_SAMPLES, end * STEP_SAMPLES),
  );
  return { instants, polarity: excitation.polarity };
}

/** The period in samples, carried a little way into the faint cycles at each end of voicing. */
function vibrationPeriods({ count, pitchHz, periodicity }: Frames): Float32Array {
  const periods = pitchHz.map((hz) => (hz > 0 ? ANALYSIS_RATE_HZ / hz : 0));
  for (let reach = 1; reach <= FAINT_FRAMES; reach++) {
    const known = periods.slice();
    for (let frame = 0; frame < count; frame++) {
      if (known[frame] > 0 || (reach > 1 && periodicity[frame] < FAINT_PERIODICITY)) continue;
      periods[frame] = known[Math.max(frame - 1, 0)] || known[Math.min(frame + 1, count - 1)];
    }
  }
  return periods;
}

function bestChain(
  { signal, polarity }: Excitation,
  periods: Float32Array,
  from: number,
  to: number,
): number[] {
  const peaks: number[] = [];
  const scores: number[] = [];
  const links: number[] = [];
  // The best chain that ended too long ago to be continued; a new one may follow it at a cost.
  let ended = -1;
  let oldest = 0;
  for (let at = from + 1; at < to - 1; at++) {
    const height = polarity * signal[at];
    if (height < LOWEST_PEAK) continue;
    if (height <= polarity * signal[at - 1] || height < polarity * signal[at + 1]) continue;
    const period = periods[Math.floor(at / STEP_SAMPLES)];
    for (; oldest < peaks.length && at - peaks[oldest] > LONGEST_CYCLE * period; oldest++) {
      if (ended < 0 || scores[oldest] > scores[ended]) ended = oldest;
    }
    let link = ended;
    let best = ended < 0 ? 0 : scores[ended] - RESTART_COST;
    for (let i = oldest; i < peaks.length && at - peaks[i] > SHORTEST_CYCLE * period; i++) {
      const step = at - peaks[i];
      const score = scores[i] - (IRREGULARITY_COST * (step - period) ** 2) / (step * period);
      if (score <= best) continue;
      best = score;
      link = i;
    }
    peaks.push(at);
    scores.push(best + Math.min(height, HIGHEST_PEAK) + CYCLE_BONUS);
    links.push(link);
  }
  for (; oldest < peaks.length; oldest++) {
    if (ended < 0 || scores[oldest] > scores[ended]) ended = oldest;
  }
  const chain: number[] = [];
  for (let i = ended; i >= 0; i = links[i]) chain.push(peaks[i]);
  return chain.reverse();
}
