import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { PACKAGE_ROOT } from '../paths.ts';
import { noticesFor } from './notices.ts';
import type { Product } from './stamp.ts';

/** These stay installed packages. zod is a dependency for its types alone, and loads faster bundled. */
const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== 'zod',
);

export const FOR_NODE: BuildOptions = {
  platform: 'node',
  target: 'node20',
  // The AWS SDK's ES modules can be shaken down to the calls that are made.
  mainFields: ['module', 'main'],
  external: INSTALLED,
  // The SDK warns that its later releases drop Node 20, which cannot affect a bundled one.
  define: { 'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"' },
  // Names are kept, so that a stack trace reads without a source map.
  minifyWhitespace: true,
  lineLimit: 200,
  banner: {
    js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);",
  },
};

export interface Bundle extends Product {
  /** The installed packages that it imports. */
  packages: string[];
}

/** Bundles into memory. What is imported on demand becomes a chunk named by its content. */
export async function bundle(folder: string, options: BuildOptions): Promise<Bundle> {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: PACKAGE_ROOT,
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    logLevel: 'silent',
    ...options,
    metafile: true,
    write: false,
  });
  const outputs = Object.values(metafile.outputs);
  const imported = outputs.flatMap(({ imports }) => imports.map(({ path }) => `${path}/`));
  const included = outputs.flatMap(({ inputs }) => Object.keys(inputs));
  // Chunks come first, so that no entry is ever on disk without what it imports.
  const isChunk = (path: string): number => Number(/-[A-Z0-9]{8}\.\w+$/.test(path));
  const ordered = outputFiles.toSorted((a, b) => isChunk(b.path) - isChunk(a.path));
  return {
    inputs: Object.keys(metafile.inputs)
      .filter((path) => !/node_modules|^[<(]/.test(path))
      .map((path) => join(PACKAGE_ROOT, path)),
    files: new Map<string, string | Uint8Array>([
      [join(folder, 'NOTICES.txt'), noticesFor(included)],
      ...ordered.map(({ path, contents }) => [path, contents] as const),
    ]),
    packages: INSTALLED.filter((name) => imported.some((path) => path.startsWith(`${name}/`))),
  };
}
