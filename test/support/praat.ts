import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './temporary.ts';

/** The command line that runs a Praat script. */
export function praatCommand(script: string): string[] {
  const path = join(temporaryFolder(), 'script.praat');
  writeFileSync(path, script);
  return ['praat_nogui', '--no-pref-files', '--run', path];
}

/** The lines that a Praat script prints. */
export function runPraat(script: string): string[] {
  const [program, ...args] = praatCommand(script);
  return execFileSync(program, args, { encoding: 'utf8' }).trim().split('\n');
}

export function readInPraat(path: string): string {
  return `Read from file: "${path.replaceAll('"', '""')}"`;
}
