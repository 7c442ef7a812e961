import { isAbsolute, join, relative, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../paths.ts';
import { noticesFor } from './notices.ts';
import type { Product } from './stamp.ts';

export interface BundledFile {
  path: string;
  contents: string | Uint8Array;
  isEntry: boolean;
  /** The modules whose code is in it. */
  sources: string[];
}

/** A bundle's files with their notices. `read` names every module that the bundler looked at. */
export function productOf(folder: string, files: BundledFile[], read: string[]): Product {
  const fromRoot = (path: string): string =>
    isAbsolute(path) ? relative(PACKAGE_ROOT, path).replaceAll('\\', '/') : path;
  const included = files.flatMap(({ sources }) => sources.map(fromRoot));
  // Chunks come first, so that no entry is ever on disk without what it imports.
  const ordered = files.toSorted((a, b) => Number(a.isEntry) - Number(b.isEntry));
  return {
    inputs: read
      .filter((path) => !/node_modules|^[<(\0]/.test(fromRoot(path)))
      .map((path) => resolve(PACKAGE_ROOT, path)),
    files: new Map([
      [join(folder, 'NOTICES.txt'), noticesFor(included)],
      ...ordered.map(({ path, contents }) => [path, contents] as const),
    ]),
  };
}
