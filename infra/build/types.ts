import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../paths.ts';
import { filesUnder, type Product } from './stamp.ts';

/** Declarations for the package's entry points and all that they import. */
export async function makeTypes(folder: string): Promise<Product> {
  const draft = mkdtempSync(join(tmpdir(), 'demeanor-types-'));
  try {
    const compiler = join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc');
    const project = join(import.meta.dirname, 'tsconfig.types.json');
    await promisify(execFile)(process.execPath, [compiler, '-p', project, '--outDir', draft]);
    const names = filesUnder(draft).map((path) => relative(draft, path));
    return {
      inputs: names.map((name) => join(PACKAGE_ROOT, name.replace(/\.d\.ts$/, '.ts'))),
      files: new Map(names.map((name) => [join(folder, name), readFileSync(join(draft, name))])),
    };
  } finally {
    rmSync(draft, { recursive: true });
  }
}
