import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI, startService } from './service.ts';
import { httpFor } from './training.ts';

/** Imports a corpus into a new service and trains on it, and evaluates the same corpus from disk. */
export async function importAndTrain(corpus: string) {
  const service = await startService();
  const env = { ...process.env, DEMEANOR_URL: service.url, DEMEANOR_API_KEY: service.adminKey };
  const demeanor = async (command: string) => {
    const args = [CLI, command, corpus, '--json'];
    return JSON.parse(
      (await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 26 })).stdout,
    );
  };
  try {
    const began = performance.now();
    const imported = await demeanor('import');
    const importSeconds = (performance.now() - began) / 1000;
    const run = await httpFor(service).train();
    const trainSeconds = (performance.now() - began) / 1000 - importSeconds;
    return { imported, run, importSeconds, trainSeconds, evaluation: await demeanor('evaluate') };
  } finally {
    await service.stop();
  }
}
