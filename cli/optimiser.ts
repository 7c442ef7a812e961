import { setFlagsFromString } from 'node:v8';

/**
 * Over a few hundred clips, the V8 of Node 20 spends a fifth of the time optimising, much of it on
 * code that runs once a clip. This has it optimise later, in smaller pieces and only once. Later
 * versions have a cheaper tier for such code, and other flags.
 */
export function optimiseSparingly(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(
    '--interrupt-budget=300000 --max-inlined-bytecode-size=120 --no-turbo-inline-array-builtins --no-use-osr',
  );
}
