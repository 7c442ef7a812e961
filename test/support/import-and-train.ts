import { execFile } from 'node:child_process';
import { CLI, startService } from './service.ts';
import { httpFor } from './training.ts';

/** Runs a command on a corpus with `--json`, against a service. `signal` kills it. */
export function runOnCorpus(command: string, corpus: string, { url, adminKey }, signal?) {
  const env = { ...process.env, DEMEANOR_URL: url, DEMEANOR_API_KEY: adminKey };
  const options = { env, signal, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 };
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, command, corpus, '--json'], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stderr, ...JSON.parse(stdout || '{}') }),
    );
  });
}

/** Imports a corpus into a new service and trains on it, and evaluates the same corpus from disk. */
export async function importAndTrain(corpus: string) {
  const service = await startService();
  const demeanor = async (command: string) => {
    const answer = await runOnCorpus(command, corpus, service);
    if (answer.status !== 0) throw new Error(answer.stderr);
    return answer;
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
