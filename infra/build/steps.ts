import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { DIST, HANDLER_PACKAGES, LAMBDA_ROOT, PACKAGE_ROOT, TEMPLATE } from '../paths.ts';
import { bundle, FOR_NODE } from './bundle.ts';
import { type Product, runStep, type Step } from './stamp.ts';
import { makeTemplate } from './template.ts';
import { makeTypes } from './types.ts';

const FOR_BROWSERS: BuildOptions = { platform: 'browser', target: 'es2022', minify: true };

const STEPS = {
  core: bundled('core', { ...FOR_NODE, entryPoints: ['shared/index.ts'] }),
  client: bundled('client', {
    ...FOR_BROWSERS,
    minify: false,
    entryPoints: ['functions/contract/client.ts'],
  }),
  cdk: bundled('cdk', { ...FOR_NODE, entryPoints: ['infra/demeanor.ts'] }),
  cli: bundled('cli', { ...FOR_NODE, entryPoints: ['cli/main.ts', 'cli/worker.ts'] }),
  thread: bundled('thread', { ...FOR_NODE, entryPoints: ['infra/local/lambda/thread.ts'] }),
  handlers: step(dirname(HANDLER_PACKAGES), makeHandlers),
  console: step(join(LAMBDA_ROOT, 'console'), makeConsole),
  template: step(dirname(TEMPLATE), makeTemplate),
  types: step(join(DIST, 'types'), makeTypes),
};

export type StepName = keyof typeof STEPS;

export const ALL_STEPS = Object.keys(STEPS) as StepName[];

/** What `demeanor serve` needs. */
export const SERVICE_STEPS: StepName[] = ['cli', 'thread', 'handlers', 'console', 'template'];

/** Brings `dist` up to date. `prune` drops replaced files at once, as a package or an asset needs. */
export async function build(names: StepName[], { prune = false } = {}): Promise<void> {
  await Promise.all(names.map((name) => runStep(name, STEPS[name], prune)));
}

function step(folder: string, make: (folder: string) => Promise<Product>): Step {
  return { folder, make: () => make(folder) };
}

function bundled(name: string, options: BuildOptions): Step {
  return step(join(DIST, name), (folder) => bundle(folder, options));
}

async function makeHandlers(folder: string): Promise<Product> {
  const { inputs, files, packages } = await bundle(folder, {
    ...FOR_NODE,
    entryPoints: [
      'functions/api/handler.ts',
      'functions/extract/handler.ts',
      'functions/extract/sweep.ts',
      'functions/training/handlers/*.ts',
    ],
    outbase: 'functions',
    outExtension: { '.js': '.mjs' },
  });
  return { inputs, files: files.set(HANDLER_PACKAGES, JSON.stringify(packages)) };
}

async function makeConsole(folder: string): Promise<Product> {
  const page = join(PACKAGE_ROOT, 'web/index.html');
  const { inputs, files } = await bundle(join(folder, 'assets'), {
    ...FOR_BROWSERS,
    entryPoints: ['web/main.tsx'],
    loader: { '.svg': 'file', '.png': 'file', '.woff2': 'file' },
    publicPath: '/assets',
  });
  return {
    inputs: [...inputs, page],
    files: files.set(join(folder, 'index.html'), readFileSync(page)),
  };
}
