import { groupsNamed } from '../../features/catalogue.ts';
import type { Feature } from '../../features/group.ts';
import { roundTo } from '../../statistics.ts';
import type { Reason } from '../analysis.ts';

const MOST_REASONS = 3;
/** A cue nearer the average than this, in standard deviations, does not deserve its words. */
const LEAST_SCORE = 0.25;
const LEAST_EFFECT = 0.005;

/** Features that share their plain words. `sign` is -1 for one whose high value is the cue's low. */
export interface Cue {
  high: string;
  low: string;
  members: { index: number; name: string; sign: number }[];
}

const cuesByGroup = new Map<string, Cue[]>();

export function featuresOf(group: string): readonly Feature[] {
  return groupsNamed([group])[0]?.features ?? [];
}

export function cuesOf(group: string): Cue[] {
  const known = cuesByGroup.get(group);
  if (known) return known;
  const cues: Cue[] = [];
  featuresOf(group).forEach(({ name, high, low }, index) => {
    const cue = cues.find((other) => [other.high, other.low].includes(high));
    if (cue) cue.members.push({ index, name, sign: cue.high === high ? 1 : -1 });
    else cues.push({ high, low, members: [{ index, name, sign: 1 }] });
  });
  cuesByGroup.set(group, cues);
  return cues;
}

/** How far a trait moves when all of a cue's features rise by one standard deviation. */
function cueWeight({ members }: Cue, coefficients: readonly number[]): number {
  return members.reduce((total, { index, sign }) => total + sign * coefficients[index], 0);
}

/**
 * The cues that move a trait most. A reason's effect is exactly what the prediction would lose if
 * that cue's features moved together until their mean was average, and nothing else changed.
 */
export function reasonsFor(
  group: string,
  coefficients: readonly number[],
  scores: Float64Array,
): Reason[] {
  const reasons = cuesOf(group).flatMap((cue) => {
    const aligned = cue.members.map(({ index, sign }) => sign * scores[index]);
    const score = aligned.reduce((total, value) => total + value) / aligned.length;
    const effect = score * cueWeight(cue, coefficients);
    if (!(Math.abs(score) >= LEAST_SCORE && Math.abs(effect) >= LEAST_EFFECT)) return [];
    const clearest = aligned.indexOf(score > 0 ? Math.max(...aligned) : Math.min(...aligned));
    return [{ feature: cue.members[clearest].name, effect, text: score > 0 ? cue.high : cue.low }];
  });
  return reasons
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .slice(0, MOST_REASONS)
    .map((reason) => ({ ...reason, effect: roundTo(reason.effect, 3) }));
}
