import type { ServiceLog } from '../log.ts';
import { Instance } from './instance.ts';
import type { ThreadSetup } from './messages.ts';

const IDLE_MS = 5 * 60 * 1000;

export interface PoolLimits {
  instances: number;
  /** Invocations that one instance takes at once. */
  concurrency: number;
}

interface Waiting {
  payload: string;
  resolve(result: string): void;
  reject(error: unknown): void;
}

/** A function's instances: started on demand up to a limit, past which invocations wait in turn. */
export class Pool {
  readonly #setup: ThreadSetup;
  readonly #limits: PoolLimits;
  readonly #log: ServiceLog;
  readonly #waiting: Waiting[] = [];
  #instances: Instance[] = [];
  #stopped = false;

  constructor(setup: ThreadSetup, limits: PoolLimits, log: ServiceLog) {
    this.#setup = setup;
    this.#limits = limits;
    this.#log = log;
  }

  invoke(payload: string): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ payload, resolve, reject });
      this.#dispatch();
    });
  }

  warm(): Promise<void> {
    return (this.#instances[0] ?? this.#start()).loaded;
  }

  /** Gives back the memory of instances that have long been idle, all but the first. */
  shrink(nowMs: number): void {
    for (const instance of this.#instances.slice(1)) {
      if (instance.load === 0 && nowMs - instance.idleSinceMs > IDLE_MS) void instance.stop();
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#instances.map((instance) => instance.stop()));
  }

  #dispatch(): void {
    while (this.#waiting.length > 0 && !this.#stopped) {
      this.#instances = this.#instances.filter((it) => it.state !== 'spent' || it.load > 0);
      const live = this.#instances.filter(({ state }) => state !== 'spent');
      const ready = live.filter(({ state }) => state === 'ready');
      const [best] = ready.toSorted((a, b) => a.load - b.load);
      const noneLoading = ready.length === live.length;
      if (best?.load !== 0 && noneLoading && live.length < this.#limits.instances) this.#start();
      if (!best || best.load >= this.#limits.concurrency) return;
      const [{ payload, resolve, reject }] = this.#waiting.splice(0, 1);
      best
        .invoke(payload)
        .then(resolve, reject)
        .finally(() => this.#dispatch());
    }
  }

  #start(): Instance {
    const instance = new Instance(this.#setup, this.#log);
    this.#instances.push(instance);
    // As on Lambda, a failed start fails one invocation, so a broken bundle cannot loop.
    instance.loaded
      .catch((error) => this.#waiting.shift()?.reject(error))
      .finally(() => this.#dispatch());
    return instance;
  }
}
