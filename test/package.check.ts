import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../functions/contract/client.ts';
import { filesUnder } from '../infra/build/stamp.ts';
import { PACKAGE_ROOT } from '../infra/paths.ts';
import manifest from '../package.json' with { type: 'json' };
import { startService } from './support/service.ts';
import { temporaryFolder } from './support/temporary.ts';

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const MOST_MEGABYTES = 45;
const SAMPLE = 'node_modules/demeanor/samples/hello.wav';

async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd }).catch((error) =>
    expect.fail(`${error.message}${error.stdout}`),
  );
  return stdout;
}

const install = (cwd: string, ...packages: string[]) =>
  run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);

const megabytesIn = (folder: string) =>
  filesUnder(folder).reduce((bytes, file) => bytes + statSync(file).size, 0) / 1e6;

async function projectWith(source: string) {
  const project = temporaryFolder();
  writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}');
  await install(project, source);
  return project;
}

async function expectCommandsToWork(project: string) {
  const line = await run(project, 'npx', '--no', 'demeanor', 'analyze', SAMPLE, '--json');
  const service = await startService({ cli: join(project, 'node_modules/.bin/demeanor') });
  onTestFinished(() => service.stop());
  const client = createClient({ url: service.url, key: service.adminKey });
  const { id } = await client.upload(readFileSync(join(project, SAMPLE)));
  const { analysis } = await client.waitForClip(id);
  expect(analysis.voices[0].traits).toEqual(JSON.parse(line).voices[0].traits);
  expect(await (await fetch(service.url)).text()).toContain('<script');
}

describe('installed from npm pack', () => {
  let project: string;

  beforeAll(async () => {
    const folder = temporaryFolder();
    await run(PACKAGE_ROOT, 'npm', 'pack', '--pack-destination', folder);
    project = await projectWith(join(folder, readdirSync(folder)[0]));
  });

  it('is lean, brings neither the CDK nor the AWS SDK, and holds no code under a GPL', () => {
    const own = join(project, 'node_modules/demeanor');
    const megabytes = megabytesIn(join(project, 'node_modules'));
    console.log(
      `The install takes ${megabytes.toFixed(1)} MB, ${megabytesIn(own).toFixed(1)} of them ours`,
    );
    expect(megabytes).toBeLessThan(MOST_MEGABYTES);
    expect(readdirSync(join(project, 'node_modules')).join()).not.toMatch(/aws/);
    const notices = (folder) =>
      filesUnder(join(own, folder))
        .filter((file) => file.endsWith('NOTICES.txt'))
        .map((file) => readFileSync(file, 'utf8'))
        .join();
    expect(notices('dist')).toMatch(/^@aws-sdk\/client-s3 /m);
    expect(notices('dist')).not.toMatch(/^\S+ \S+ \(.*GPL.*\)$|^@audio\/decode-aac /m);
    expect(notices('dist/core') + notices('dist/client')).not.toMatch(/^@aws-sdk/m);
  });

  it('analyses and serves', () => expectCommandsToWork(project));

  it('gives a typed library, client and construct, and an asset that runs by itself', async () => {
    const versions = { ...manifest.devDependencies, ...manifest.peerDependencies };
    await install(
      project,
      ...['aws-cdk-lib', 'constructs', '@types/node'].map((it) => `${it}@${versions[it]}`),
    );
    cpSync(join(import.meta.dirname, 'fixtures/consumer'), project, { recursive: true });
    await run(project, join(PACKAGE_ROOT, 'node_modules/.bin/tsc'));
    expect(await run(project, 'node', 'library.js', SAMPLE)).toMatch(/^[1-5] function\n$/);
    await run(
      project,
      join(PACKAGE_ROOT, 'node_modules/.bin/cdk'),
      'synth',
      '--app',
      'node app.js',
      '--no-notices',
      '--quiet',
    );

    // A copy with no node_modules above it, as on Lambda.
    const { Resources } = JSON.parse(
      readFileSync(join(project, 'cdk.out/Voices.template.json'), 'utf8'),
    );
    const lambdas = Object.values(Resources).filter(({ Properties }) =>
      Properties?.Handler?.startsWith('handlers/'),
    );
    const root = temporaryFolder();
    cpSync(join(project, 'cdk.out', lambdas[0].Metadata['aws:asset:path']), root, {
      recursive: true,
    });
    const modules = filesUnder(join(root, 'handlers')).filter((file) => file.endsWith('.mjs'));
    const entries = lambdas.map(({ Properties }) =>
      join(root, Properties.Handler.replace('.handler', '.mjs')),
    );
    expect(modules).toEqual(expect.arrayContaining(entries));
    const packages = JSON.parse(readFileSync(join(root, 'handlers/packages.json'), 'utf8'));
    expect(packages).toContain('@audio/decode-aac');
    const loadAll = `for (const name of ${JSON.stringify([...modules, ...packages])}) await import(name)`;
    await run(root, 'node', '--input-type=module', '--eval', loadAll);
    console.log(`The functions' asset takes ${megabytesIn(root).toFixed(1)} MB`);
  });
});

it('analyses and serves when installed from a git URL', async () => {
  await expectCommandsToWork(await projectWith(`git+${pathToFileURL(PACKAGE_ROOT)}`));
});
