import { relative } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { PACKAGE_ROOT } from '../paths.ts';
import { productOf } from './product.ts';
import type { Product } from './stamp.ts';

/** Bundles into memory, style sheets included. What is imported on demand becomes a chunk. */
export async function bundleForBrowsers(folder: string, options: BuildOptions): Promise<Product> {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: PACKAGE_ROOT,
    outdir: folder,
    platform: 'browser',
    target: 'es2022',
    bundle: true,
    splitting: true,
    format: 'esm',
    logLevel: 'silent',
    ...options,
    metafile: true,
    write: false,
  });
  const files = outputFiles.map(({ path, contents }) => ({
    path,
    contents,
    isEntry: !/-[A-Z0-9]{8}\.\w+$/.test(path),
    sources: Object.keys(
      metafile.outputs[relative(PACKAGE_ROOT, path).replaceAll('\\', '/')].inputs,
    ),
  }));
  return productOf(folder, files, Object.keys(metafile.inputs));
}
