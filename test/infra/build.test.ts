import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { noticesFor } from '../../infra/build/notices.ts';
import { runStep, WORK } from '../../infra/build/stamp.ts';
import { eventually } from '../support/eventually.ts';
import { temporaryFolder } from '../support/temporary.ts';

it('makes a step again only when an input has changed, and keeps a replaced file until pruned', async () => {
  const name = `test-${crypto.randomUUID()}`;
  const folder = join(WORK, name);
  onTestFinished(() => {
    for (const path of [folder, `${folder}.json`]) rmSync(path, { recursive: true });
  });
  const input = join(temporaryFolder(), 'input');
  let made = 0;
  const make = async () => {
    made++;
    return { inputs: [input], files: new Map([[join(folder, readFileSync(input, 'utf8')), '']]) };
  };
  const timesMade = async (prune: boolean) => {
    made = 0;
    await runStep(name, { folder, make }, prune);
    return made;
  };

  writeFileSync(input, 'first');
  expect(await timesMade(false)).toBe(1);
  await eventually(async () => expect(await timesMade(false)).toBe(0));
  writeFileSync(input, 'second');
  expect(await timesMade(false)).toBe(1);
  const present = () => ['first', 'second'].filter((file) => existsSync(join(folder, file)));
  expect(present()).toEqual(['first', 'second']);
  await timesMade(true);
  expect(present()).toEqual(['second']);
});

it('gives the licence of a bundled package, and refuses to bundle one under a GPL', () => {
  expect(noticesFor(['shared/index.ts', 'node_modules/zod/index.js'])).toMatch(
    /zod \S+ \(MIT\)\s+MIT License/,
  );
  expect(() => noticesFor(['node_modules/@audio/decode-aac/index.js'])).toThrow(/GPL/);
});
