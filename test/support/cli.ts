import { execFile } from 'node:child_process';
import { buildService, CLI } from './service.ts';

/** Runs the built `demeanor` command to its end. */
export async function demeanor(args: string[], env: Record<string, string> = {}) {
  await buildService();
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
}

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
