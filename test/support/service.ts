import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, SERVICE_STEPS } from '../../infra/build/steps.ts';
import { MISSING_GRANT, OWNER } from '../../infra/local/access.ts';
import { adminKeyOf } from '../../infra/local/admin-key.ts';
import { readFolderRecord } from '../../infra/local/data-folder.ts';
import { awsEnvironment } from '../../infra/local/environment.ts';
import { logPath } from '../../infra/local/log.ts';
import { DIST } from '../../infra/paths.ts';
import { resourceNames } from './storage.ts';
import { temporaryFolder } from './temporary.ts';

export const CLI = join(DIST, 'cli', 'main.js');

export interface ServiceOptions {
  /** By default, a new temporary folder. */
  dataDir?: string;
  /** `DEMEANOR_*` variables reach the handlers. */
  env?: Record<string, string>;
  port?: number;
  args?: string[];
  /** The `demeanor` program to run. By default this checkout's, built if need be. */
  cli?: string;
}

export type Service = Awaited<ReturnType<typeof startService>>;

let built: Promise<void> | undefined;

export function buildService() {
  built ??= build(SERVICE_STEPS);
  return built;
}

/** Starts `demeanor serve` in a process of its own. */
export async function startService(options: ServiceOptions = {}) {
  const { dataDir = temporaryFolder(), port = 0, args = [], cli = CLI } = options;
  if (cli === CLI) await buildService();
  const env = { ...process.env, DEMEANOR_API_KEY: '', ...options.env };
  const command = [cli, 'serve', '--port', String(port), '--data', dataDir, ...args];
  const child = spawn(process.execPath, command, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const killChild = () => child.kill('SIGKILL');
  process.prependOnceListener('exit', killChild);
  const closed = once(child, 'close').finally(() => process.off('exit', killChild));

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        const match = /running at (\S+)[\s\S]*stops it/.exec(output);
        if (match) resolve(match[1]);
      });
    }
    closed.then(([status]) => reject(new Error(`serve ended with status ${status}: ${output}`)));
  });

  /** Every call that a handler made was held to its IAM policy; one that it swallowed fails here. */
  async function end(signal: NodeJS.Signals) {
    child.kill(signal);
    await closed;
    const refused = output.split('\n').filter((line) => line.includes(MISSING_GRANT));
    if (refused.length > 0) throw new Error([...new Set(refused)].join('\n'));
  }

  const { signingSecret } = readFolderRecord(dataDir);
  return {
    url,
    dataDir,
    pid: child.pid as number,
    adminKey: env.DEMEANOR_API_KEY || adminKeyOf(signingSecret),
    /** Put into `process.env`, this points `functions/storage` and any AWS client at this service. */
    awsEnv: { ...resourceNames(), ...awsEnvironment(url, OWNER, signingSecret) },
    /** What it has printed, errors included. */
    output: () => output,
    /** What its handlers have logged. */
    log: () => (existsSync(logPath(dataDir)) ? readFileSync(logPath(dataDir), 'utf8') : ''),
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
  };
}
