import { STEP_SECONDS } from '../acoustics/grid.ts';
import type { Interval, Tracks } from './tracks.ts';

/** A Praat TextGrid in its long text form, with a tier of syllables and one of nuclei per voice. */
export function toTextGrid(
  voices: readonly { channel: number; tracks: Tracks }[],
  durationSeconds: number,
): string {
  const tiers = voices.flatMap(({ channel, tracks }, voice) =>
    (['syllables', 'nuclei'] as const).map((kind) => ({
      name: `voice ${voice} channel ${channel} ${kind}`,
      intervals: tracks[kind],
    })),
  );
  // Praat refuses a grid of no length, and a duration may have been rounded down.
  const ends = tiers.map(({ intervals }) => intervals.at(-1)?.end ?? 0);
  const end = Math.max(durationSeconds, STEP_SECONDS, ...ends);
  const head = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = ${end}
tiers? <exists>
size = ${tiers.length}
item []:
`;
  return head + tiers.map((tier, i) => writeTier(i + 1, tier.name, tier.intervals, end)).join('');
}

/** A tier covers all of its time, so the gaps between the numbered intervals get empty ones. */
function writeTier(item: number, name: string, intervals: Interval[], tierEnd: number): string {
  const entries: string[] = [];
  let reached = 0;
  const extendTo = (end: number, text: string): void => {
    if (end <= reached) return;
    entries.push(`        intervals [${entries.length + 1}]:
            xmin = ${reached}
            xmax = ${end}
            text = "${text}"
`);
    reached = end;
  };
  for (const [index, { start, end }] of intervals.entries()) {
    extendTo(start, '');
    extendTo(end, String(index + 1));
  }
  extendTo(tierEnd, '');
  return `    item [${item}]:
        class = "IntervalTier"
        name = "${name}"
        xmin = 0
        xmax = ${tierEnd}
        intervals: size = ${entries.length}
${entries.join('')}`;
}
