import { roundTo } from '../../statistics.ts';

export function figures([from, to]: [number, number], decimals = 4): [number, number] | null {
  return Number.isFinite(from + to) ? [roundTo(from, decimals), roundTo(to, decimals)] : null;
}
