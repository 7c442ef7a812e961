import { appendFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';

const ROTATE_AT_BYTES = 20 * 2 ** 20;

export function logPath(dataDir: string): string {
  return join(dataDir, 'service.log');
}

/** What CloudWatch would hold: the handlers' JSON lines, in a file with one older generation. */
export class ServiceLog {
  readonly #path: string;
  readonly #onError: (line: string) => void;
  #pending = '';
  #written: Promise<void> = Promise.resolve();

  constructor(dataDir: string, onError: (line: string) => void) {
    this.#path = logPath(dataDir);
    this.#onError = onError;
  }

  write(text: string): void {
    if (text.includes('"level":"ERROR"')) this.#onError(text);
    // A full disk costs log lines, and must not cost the service.
    if (!this.#pending) this.#written = this.#written.then(() => this.#append()).catch(() => {});
    this.#pending += text;
  }

  error(message: string, cause: unknown): void {
    const timestamp = new Date().toISOString();
    this.write(`${JSON.stringify({ level: 'ERROR', message, cause: String(cause), timestamp })}\n`);
  }

  flush(): Promise<void> {
    return this.#written;
  }

  async #append(): Promise<void> {
    const text = this.#pending;
    this.#pending = '';
    await appendFile(this.#path, text, { mode: 0o600 });
    const { size } = await stat(this.#path);
    if (size > ROTATE_AT_BYTES) await rename(this.#path, `${this.#path}.1`);
  }
}
