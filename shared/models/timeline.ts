import { roundTo, sum, weightedMean } from '../statistics.ts';
import type { Moment, Perception, TimelineEntry, VoiceAnalysis } from './analysis.ts';

/** A single word is scored too roughly to be named a call's best or worst moment. */
const MOMENT_SECONDS = 1;

const lengthOf = ({ start, end }: Moment): number => end - start;

/** From a voice's scored utterances, in time order and at least one: what a reviewer looks at. */
export function buildTimeline(
  entries: TimelineEntry[],
  maxEntries: number,
): Pick<VoiceAnalysis, 'timeline' | 'moments' | 'friendlinessChange'> {
  return {
    timeline: neighbourhoods(entries, maxEntries).map(merged),
    moments: extremesOf(entries),
    friendlinessChange: changeOver(entries),
  };
}

/** Keeps the boundaries whose two sides reach furthest, so short, close entries merge first. */
function neighbourhoods(entries: TimelineEntry[], most: number): TimelineEntry[][] {
  const reach = (entry: number): number => entries[entry].end - entries[entry - 1].start;
  const boundaries = [...entries.keys()]
    .slice(1)
    .sort((a, b) => reach(b) - reach(a))
    .slice(0, Math.max(most - 1, 0))
    .sort((a, b) => a - b);
  return [0, ...boundaries].map((first, i) => entries.slice(first, boundaries[i]));
}

function merged(entries: TimelineEntry[]): TimelineEntry {
  if (entries.length === 1) return entries[0];
  const pooled = (read: (entry: TimelineEntry) => number): number =>
    weightedMean(entries.map(read), entries.map(lengthOf));
  const perception = { ...entries[0].perception };
  for (const name of Object.keys(perception) as (keyof Perception)[]) {
    perception[name] = roundTo(
      pooled((entry) => entry.perception[name]),
      3,
    );
  }
  const friendliness = roundTo(
    pooled((entry) => entry.friendliness),
    2,
  );
  return {
    start: entries[0].start,
    end: entries[entries.length - 1].end,
    friendliness,
    perception,
  };
}

function extremesOf(entries: TimelineEntry[]): VoiceAnalysis['moments'] {
  const long = entries.filter((entry) => lengthOf(entry) >= MOMENT_SECONDS);
  const ranked = (long.length > 0 ? long : entries)
    .map(({ start, end, friendliness }) => ({ start, end, friendliness }))
    .sort((a, b) => a.friendliness - b.friendliness);
  return { leastFriendly: ranked[0], mostFriendly: ranked[ranked.length - 1] };
}

function changeOver(entries: TimelineEntry[]): number | null {
  if (entries.length < 2) return null;
  return roundTo(firstThirdOf(entries.toReversed()) - firstThirdOf(entries), 2);
}

function firstThirdOf(entries: TimelineEntry[]): number {
  let left = sum(entries.map(lengthOf)) / 3;
  const weights = entries.map((entry) => {
    const weight = Math.min(lengthOf(entry), left);
    left -= weight;
    return weight;
  });
  return weightedMean(
    entries.map((entry) => entry.friendliness),
    weights,
  );
}
