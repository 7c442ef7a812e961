import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { AssetHashType, DockerImage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import { HANDLER_PACKAGES, LAMBDA_ROOT, PACKAGE_ROOT } from './paths.ts';

/**
 * The functions' one asset: the built bundles, with the decoders that they import. Those are taken
 * from the user's own install at synthesis, because their licences keep them out of this package.
 */
export function handlerCode(): Code {
  return Code.fromAsset(LAMBDA_ROOT, {
    assetHashType: AssetHashType.OUTPUT,
    bundling: {
      // The CDK wants an image named, but runs none once local bundling has succeeded.
      image: DockerImage.fromRegistry('scratch'),
      local: {
        tryBundle(target) {
          cpSync(LAMBDA_ROOT, target, { recursive: true });
          const names: string[] = JSON.parse(readFileSync(HANDLER_PACKAGES, 'utf8'));
          copyPackages(names, PACKAGE_ROOT, target, []);
          return true;
        },
      },
    },
  });
}

/** Nests each package's dependencies inside it, so that every one keeps its installed version. */
function copyPackages(names: string[], from: string, to: string, ancestors: string[]): void {
  for (const name of names) {
    const source = findPackage(name, from);
    if (ancestors.includes(source)) continue;
    const target = join(to, 'node_modules', name);
    const filter = (path: string): boolean => basename(path) !== 'node_modules';
    cpSync(source, target, { recursive: true, filter });
    const { dependencies = {} } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
    copyPackages(Object.keys(dependencies), source, target, [...ancestors, source]);
  }
}

function findPackage(name: string, from: string): string {
  const folders = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`${name} is not installed, and the functions need it.`);
  return realpathSync(found);
}
