import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

/** A new, empty folder that is removed when the process ends. */
export function temporaryFolder(): string {
  if (!root) {
    const made = mkdtempSync(join(tmpdir(), 'demeanor-'));
    process.once('exit', () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    // vitest ends its workers with this signal, which by default skips exit handlers.
    process.once('SIGTERM', () => process.exit());
    root = made;
  }
  return mkdtempSync(join(root, 'folder-'));
}
