import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LAMBDA_ROOT, PACKAGE_ROOT, TEMPLATE } from '../paths.ts';
import { bundleForNode } from './for-node.ts';
import { type Product, replaceFile, WORK } from './stamp.ts';

/** Synthesis takes seconds, so its result is kept for as long as the app's code is the same. */
export async function makeTemplate(): Promise<Product> {
  const entries = { synthesise: 'infra/build/synthesise.ts' };
  const { inputs, files } = await bundleForNode(WORK, entries, { codeSplitting: false });
  const code = files.get(join(WORK, 'synthesise.js')) ?? '';
  const cdkManifest = readFileSync(join(PACKAGE_ROOT, 'node_modules/aws-cdk-lib/package.json'));
  const digest = createHash('sha256').update(code).update(cdkManifest).digest('hex').slice(0, 16);
  const [app, kept] = ['js', 'json'].map((ending) => join(WORK, `template-${digest}.${ending}`));
  if (!existsSync(kept)) {
    mkdirSync(LAMBDA_ROOT, { recursive: true });
    replaceFile(app, code);
    const { stdout } = await promisify(execFile)(process.execPath, [app], { maxBuffer: 2 ** 24 });
    replaceFile(kept, stdout);
  }
  return { inputs, files: new Map([[TEMPLATE, readFileSync(kept)]]) };
}
