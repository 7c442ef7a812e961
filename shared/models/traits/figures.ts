import { roundTo } from '../../statistics.ts';

/** A number as a report gives it: rounded, or null where there was nothing to measure. */
export function figure(value: number, decimals = 4): number | null {
  return Number.isFinite(value) ? roundTo(value, decimals) : null;
}

export function figures([from, to]: [number, number], decimals = 4): [number, number] | null {
  return Number.isFinite(from + to) ? [roundTo(from, decimals), roundTo(to, decimals)] : null;
}
