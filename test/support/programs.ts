import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server from PATH, and waits until `readyUrl` answers. Gives the function that ends it. */
export async function startProgram(
  [program, ...args]: string[],
  readyUrl: string,
  env: Record<string, string> = {},
): Promise<() => Promise<void>> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: 'ignore' });
  await once(child, 'spawn').catch(() => {
    throw new Error(`${program} is not on PATH; .ci/install-programs installs it`);
  });
  const ended = once(child, 'exit');
  while (!(await fetch(readyUrl).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} ended with ${child.exitCode}`);
    await sleep(100);
  }
  return async () => {
    child.kill('SIGKILL');
    await ended;
  };
}
