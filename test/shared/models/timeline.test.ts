import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildTimeline } from '../../../shared/models/timeline.ts';

const entry = (start, end, friendliness) => ({
  start,
  end,
  friendliness,
  perception: { anger: 1 - friendliness / 10 },
});

it('names the extremes, passing over single words, and the change from start to end', () => {
  const entries = [entry(0, 3, 7), entry(4, 4.5, 0), entry(5, 7.5, 2), entry(9, 12, 4)];
  expect(buildTimeline(entries, 10)).toEqual({
    timeline: entries,
    moments: {
      leastFriendly: { start: 5, end: 7.5, friendliness: 2 },
      mostFriendly: { start: 0, end: 3, friendliness: 7 },
    },
    friendlinessChange: -3,
  });
});

it('sees no change in one utterance', () => {
  expect(buildTimeline([entry(0, 0.5, 5)], 10).friendlinessChange).toBeNull();
});

it('merges the closest neighbours first, by speaking time', () => {
  const { timeline } = buildTimeline([entry(0, 3, 8), entry(3, 4, 4), entry(20, 22, 1)], 2);
  expect(timeline).toEqual([
    { start: 0, end: 4, friendliness: 7, perception: { anger: 0.3 } },
    entry(20, 22, 1),
  ]);
});

it('keeps to any limit, in order and from the first word to the last', () => {
  const keeps = (degrees, most) => {
    const entries = degrees.map((degree, i) => entry(3 * i, 3 * i + 1 + (degree % 3), degree));
    const { timeline } = buildTimeline(entries, most);
    const times = timeline.flatMap(({ start, end }) => [start, end]);
    expect(timeline).toHaveLength(Math.min(most, entries.length));
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect([times[0], times.at(-1)]).toEqual([0, entries.at(-1).end]);
  };
  fc.assert(
    fc.property(fc.array(fc.nat(10), { minLength: 1 }), fc.integer({ min: 1, max: 12 }), keeps),
    { seed: 1 },
  );
});
