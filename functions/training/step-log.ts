import { loggerFor } from '../telemetry.ts';

const logger = loggerFor('training');

/** Runs one step, and logs its time and the memory that it ends with, by which functions are sized. */
export async function logged<Result>(
  about: { step: string; runId: string; kind?: string; fold?: number },
  work: () => Promise<Result>,
): Promise<Result> {
  const began = Date.now();
  const result = await work();
  const { heapTotal, external } = process.memoryUsage();
  const memoryMb = Math.round((heapTotal + external) / 2 ** 20);
  logger.info('step', { ...about, milliseconds: Date.now() - began, memoryMb });
  return result;
}
