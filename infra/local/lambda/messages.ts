import type { FunctionSpec } from '../specs.ts';

export interface ThreadSetup {
  /** The folder of the bundles. */
  root: string;
  spec: FunctionSpec;
  /** Gives way to threads that someone is waiting on. */
  background: boolean;
}

export interface Invocation {
  id: number;
  payload: string;
  deadlineMs: number;
}

export type Outcome =
  { id: number; result: string } | { id: number; error: { name: string; message: string } };

/** Lambda's limit on a synchronous request, and on its answer. */
export const MAX_PAYLOAD_BYTES = 6 * 2 ** 20;

/** How an invocation failed; `name` is Lambda's `errorType`. */
export class FunctionError extends Error {
  override readonly name: string;

  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}
