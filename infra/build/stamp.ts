import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DIST, PACKAGE_ROOT } from '../paths.ts';

/** The build's own records, which are not packed. */
export const WORK = join(DIST, '.build');

/** A running service may still load a chunk that a later build has replaced. */
const KEEP_REPLACED_MS = 3_600_000;

/** A file's times come from a coarser clock than `Date.now()`, which can be this far behind. */
const FILE_CLOCK_LAG_MS = 20;

export interface Product {
  inputs: string[];
  /** Contents by absolute path, in the order of writing. */
  files: Map<string, string | Uint8Array>;
}

export interface Step {
  /** The folder that holds this step's files and no others. */
  folder: string;
  make(): Promise<Product>;
}

interface Stamp {
  startedMs: number;
  inputs: string[];
  outputs: string[];
}

/** Runs a step unless nothing that it read has changed since it last started. */
export async function runStep(name: string, step: Step, prune: boolean): Promise<void> {
  const path = join(WORK, `${name}.json`);
  let stamp: Stamp | undefined = existsSync(path)
    ? JSON.parse(readFileSync(path, 'utf8'))
    : undefined;
  if (!stamp || !isFresh(stamp)) {
    const startedMs = Date.now();
    const { inputs, files } = await step.make();
    for (const file of stamp?.outputs.filter(existsSync) ?? [])
      utimesSync(file, new Date(), new Date());
    for (const [file, contents] of files) replaceFile(file, contents);
    stamp = { startedMs, inputs: [...inputs, ...buildInputs()], outputs: [...files.keys()] };
    replaceFile(path, JSON.stringify(stamp));
  }
  const current = new Set(stamp.outputs);
  for (const file of filesUnder(step.folder).filter((it) => !current.has(it))) {
    if (prune || changedMs(file) < Date.now() - KEEP_REPLACED_MS) rmSync(file, { force: true });
  }
}

/** A reader sees the old file or the new one, never a part of either. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const draft = join(WORK, `${crypto.randomUUID()}.draft`);
  for (const file of [draft, path]) mkdirSync(dirname(file), { recursive: true });
  const isProgram = contents[0] === 0x23 && contents[1] === 0x21;
  writeFileSync(draft, contents, { mode: isProgram ? 0o755 : 0o644 });
  renameSync(draft, path);
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

function isFresh({ startedMs, inputs, outputs }: Stamp): boolean {
  const isHere = outputs.every((file) => file.startsWith(DIST) && existsSync(file));
  return isHere && inputs.every((file) => changedMs(file) < startedMs - FILE_CLOCK_LAG_MS);
}

function changedMs(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
}

/** What every step depends on. The lockfile stands for all of `node_modules`. */
function buildInputs(): string[] {
  const manifests = ['package.json', 'package-lock.json', 'tsconfig.json', 'cdk.json'];
  return [...manifests.map((name) => join(PACKAGE_ROOT, name)), ...filesUnder(import.meta.dirname)];
}
