import { setFlagsFromString } from 'node:v8';
import { sum } from '../shared/statistics.ts';

/** About a clip or two, and from about a second of work on. */
const SHORT_BYTES = 2 ** 18;
const LONG_BYTES = 2 ** 24;
const LONG_FILES = 32;

/** Optimised code that would be ready only when the work is done holds up the code that is not. */
const OPTIMISE_LESS = [
  '--max-inlined-bytecode-size=120',
  '--no-turbo-inline-array-builtins',
  '--no-use-osr',
];
const KEEP_DECODERS_PLAIN = '--wasm-tiering-budget=200000000';
/**
 * The heap stays under 20 MB while audio passes through, so V8 would collect all of it several times
 * a second, and throw optimised code away with it.
 */
const COLLECT_LESS = '--heap-growing-percent=300';
/**
 * Over a few hundred clips, Node 20 spends a fifth of the time optimising, much of it on code that
 * runs once a clip. Later versions have a cheaper tier for such code, and not this flag.
 */
const OPTIMISE_LATER = process.versions.node.startsWith('20.') ? ['--interrupt-budget=300000'] : [];

/** Suits V8 to work on files of these sizes. Call it before any thread starts. */
export function tuneEngine(sizes: number[]): void {
  const bytes = sum(sizes);
  if (sizes.length >= LONG_FILES || bytes >= LONG_BYTES) {
    setFlagsFromString([...OPTIMISE_LESS, ...OPTIMISE_LATER, COLLECT_LESS].join(' '));
  } else if (bytes <= SHORT_BYTES) {
    setFlagsFromString([...OPTIMISE_LESS, KEEP_DECODERS_PLAIN].join(' '));
  }
}
