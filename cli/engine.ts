import { setFlagsFromString } from 'node:v8';

/**
 * The heap stays under 20 MB while audio passes through, so V8 would collect all of it several times
 * a second, and throw optimised code away with it.
 */
const COLLECT_LESS = '--heap-growing-percent=300';
/**
 * Over a few hundred clips, Node 20 spends a fifth of the time optimising, much of it on code that
 * runs once a clip. Later versions have a cheaper tier for such code, and other flags.
 */
const OPTIMISE_LESS = [
  '--interrupt-budget=300000',
  '--max-inlined-bytecode-size=120',
  '--no-turbo-inline-array-builtins',
  '--no-use-osr',
];

/** Trades the speed of the first clip for that of the rest. Call it before any thread starts. */
export function tuneForLongWork(): void {
  setFlagsFromString(COLLECT_LESS);
  if (process.versions.node.startsWith('20.')) setFlagsFromString(OPTIMISE_LESS.join(' '));
}
