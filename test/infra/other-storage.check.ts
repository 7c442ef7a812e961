import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it, vi } from 'vitest';

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

// moto checks no signature, so the tests of those run on MinIO alone.
it.each([
  ['minio', ['test/functions/storage', 'test/infra/local/s3.test.ts']],
  ['moto', ['test/functions/storage']],
])('passes the storage tests on %s', async (backend, paths) => {
  const { stdout } = await promisify(execFile)(
    'npx',
    ['vitest', 'run', '--project', 'main', '--no-color', ...paths],
    { env: { ...process.env, DEMEANOR_TEST_STORAGE: backend } },
  ).catch((error) => expect.fail(error.stdout + error.stderr));
  const passed = Number(/Tests +(\d+) passed/.exec(stdout)?.[1]);
  console.log(`${passed} storage tests pass on ${backend}`);
  expect(passed).toBeGreaterThan(0);
});
