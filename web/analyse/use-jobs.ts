import { useWindowEvent } from '@mantine/hooks';
import pMap from 'p-map';
import { useState } from 'react';
import { type Request, type Result, runJob } from './run-job.ts';

const UPLOADS_AT_ONCE = 3;

export interface Job extends Request {
  stopper: AbortController;
  hasStarted?: boolean;
  /** How much of a large file has been sent, 0..1. */
  sent?: number;
  result?: Result;
  error?: Error;
}

export function isUnderWay({ result, error }: Job): boolean {
  return !result && !error;
}

/** The recordings added on this page, newest first. Starting one again replaces it. */
export function useJobs(): { jobs: Job[]; start(requests: Request[]): void; drop(job: Job): void } {
  const [jobs, setJobs] = useState<Job[]>([]);
  useWindowEvent('beforeunload', (event) => jobs.some(isUnderWay) && event.preventDefault());

  async function run(job: Job): Promise<void> {
    const update = (change: Partial<Job>) =>
      setJobs((all) => all.map((other) => (other.id === job.id ? { ...other, ...change } : other)));
    update({ hasStarted: true });
    try {
      update({ result: await runJob(job, job.stopper.signal, (sent) => update({ sent })) });
    } catch (error) {
      update({ error: error as Error });
    }
  }

  return {
    jobs,
    start(requests) {
      const fresh = { hasStarted: false, sent: undefined, error: undefined };
      const added = requests.map((it) => ({ ...it, ...fresh, stopper: new AbortController() }));
      setJobs((all) => [...added, ...all.filter(({ id }) => !added.some((it) => it.id === id))]);
      pMap(added, run, { concurrency: UPLOADS_AT_ONCE });
    },
    drop({ id, stopper }) {
      stopper.abort();
      setJobs((all) => all.filter((job) => job.id !== id));
    },
  };
}
