import { vi } from 'vitest';

/** Repeats an assertion until it holds. The limit only ends a test that would otherwise hang. */
export function eventually<Result>(assertion: () => Result | Promise<Result>): Promise<Result> {
  return vi.waitFor(assertion, { timeout: 150_000, interval: 50 });
}
