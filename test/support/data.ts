import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const root = process.env.DEMEANOR_CORPORA ?? resolve(import.meta.dirname, '../../../shared/data');

/** A path among the reference corpora. A check that needs a missing one fails. */
export function dataPath(...parts: string[]): string {
  const path = resolve(root, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; set DEMEANOR_CORPORA`);
  return path;
}
