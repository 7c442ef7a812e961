import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '../../functions/contract/client.ts';
import { speechWav } from '../support/clips.ts';
import { startService } from '../support/service.ts';
import { temporaryFolder } from '../support/temporary.ts';

const bytes = speechWav();

/** A file system of 48 MB, in a mount namespace of its own that ends with the test. Linux only. */
async function smallDisk(): Promise<string> {
  const folder = temporaryFolder();
  const script = 'mount -t tmpfs -o size=48m none "$0" && echo mounted && exec cat';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder]);
  onTestFinished(() => void holder.kill());
  const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
  expect(String(said)).toBe('mounted\n');
  return `/proc/${holder.pid}/root${folder}`;
}

function fill(disk: string, name: string, bytesLeft: number) {
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, name), new Uint8Array(bavail * bsize - bytesLeft));
}

it('refuses what it cannot store on a full disk, loses nothing, and goes on once there is room', async () => {
  const disk = await smallDisk();
  const dataDir = join(disk, 'data');
  let service = await startService({ dataDir });
  onTestFinished(() => service.stop());
  const connect = () => createClient({ url: service.url, key: service.adminKey, retries: 0 });
  const client = connect();
  const store = async () => (await client.waitForClip((await client.createClip({ bytes })).id)).id;
  const [kept, erased] = [await store(), await store()];

  // Nearly full: audio is refused, while reading and erasing still work.
  fill(disk, 'most', 2 ** 20);
  await expect(store()).rejects.toHaveProperty('code', 'internal_error');
  expect(service.output()).toContain('The disk is full');
  await client.deleteClip({ params: { id: erased } });

  // Full: table writes fail too, once the last page of the journal is used up.
  fill(disk, 'rest', 0);
  const created = [];
  const createKeys = async () => {
    for (let count = 0; count < 200; count++) {
      created.push((await client.createKey({ body: { name: `key ${count}`, role: 'app' } })).id);
    }
  };
  await expect(createKeys()).rejects.toHaveProperty('code', 'internal_error');

  for (const name of ['most', 'rest']) rmSync(join(disk, name));
  const later = await store();
  await service.kill();
  service = await startService({ dataDir });
  const { items: clips } = await connect().listClips();
  expect(clips.map(({ id, status }) => [id, status])).toEqual(
    [later, kept].map((id) => [id, 'ready']),
  );
  const { items: keys } = await connect().listKeys();
  expect(keys.map(({ id }) => id)).toEqual(expect.arrayContaining(created));
});
