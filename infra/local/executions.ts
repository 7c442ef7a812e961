import { randomUUID } from 'node:crypto';
import { executionArn } from './arns.ts';
import { AwsError } from './aws-error.ts';
import type { Run } from './interpreter.ts';
import type { Journal } from './journal.ts';
import type { SignedCall } from './json-protocol.ts';
import { KeyedLock } from './keyed-lock.ts';
import type { Functions } from './lambda/functions.ts';
import type { ServiceLog } from './log.ts';
import type { StateMachineSpec } from './specs.ts';

const PREFIX = 'execution/';

/** In the shape of DescribeExecution's answer. */
interface Execution {
  executionArn: string;
  stateMachineArn: string;
  name: string;
  input: string;
  status: 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'ABORTED';
  startDate: number;
  stopDate?: number;
  output?: string;
  cause?: string;
}

type StartInput = Pick<Execution, 'stateMachineArn'> & Partial<Pick<Execution, 'name' | 'input'>>;

/** Step Functions' calls. An execution does not outlive its process, and then reads as aborted. */
export class Executions {
  readonly #machines: StateMachineSpec[];
  readonly #journal: Journal;
  readonly #functions: Functions;
  readonly #log: ServiceLog;
  readonly #starts = new KeyedLock();
  readonly #running = new Map<string, Run>();

  constructor(
    machines: StateMachineSpec[],
    journal: Journal,
    functions: Functions,
    log: ServiceLog,
  ) {
    this.#machines = machines;
    this.#journal = journal;
    this.#functions = functions;
    this.#log = log;
  }

  async call({ caller, operation, body }: SignedCall): Promise<unknown> {
    const input: StartInput & Partial<Execution> = JSON.parse(body);
    const arn = input.executionArn ?? input.stateMachineArn;
    caller.require(`states:${operation}`, arn);
    if (operation === 'StartExecution') return this.start(input);
    if (operation === 'DescribeExecution') return this.#describe(arn);
    throw new AwsError(400, 'UnknownOperationException', `${operation} does not run locally.`);
  }

  async start({ stateMachineArn, name = randomUUID(), input = '{}' }: StartInput): Promise<object> {
    const machine = this.#machines.find(({ arn }) => arn === stateMachineArn);
    if (!machine) throw new AwsError(400, 'StateMachineDoesNotExist', stateMachineArn);
    const arn = executionArn(stateMachineArn, name);
    const release = await this.#starts.acquire(arn);
    try {
      const earlier = await this.#journal.read<Execution>(PREFIX + arn);
      // Starting again is harmless while the first runs with the same input.
      if (earlier?.input === input && this.#running.has(arn)) return earlier;
      if (earlier) throw new AwsError(400, 'ExecutionAlreadyExists', arn);
      const { interpret } = await import('./interpreter.ts');
      const startDate = Date.now() / 1000;
      const execution = { executionArn: arn, stateMachineArn, name, input, startDate };
      await this.#save({ ...execution, status: 'RUNNING' });
      void this.#follow(execution, interpret(machine, { arn, input }, this.#functions));
      return execution;
    } finally {
      release();
    }
  }

  stop(): void {
    const runs = [...this.#running.values()];
    this.#running.clear();
    for (const run of runs) run.abort();
  }

  async #follow(execution: Omit<Execution, 'status'>, run: Run): Promise<void> {
    this.#running.set(execution.executionArn, run);
    const end = await run.result.then(
      (output) => ({ status: 'SUCCEEDED' as const, output: JSON.stringify(output) }),
      (error: Error) => ({ status: 'FAILED' as const, cause: error.message }),
    );
    if (!this.#running.has(execution.executionArn)) return;
    if (end.status === 'FAILED') this.#log.error(`Execution ${execution.name} failed`, end.cause);
    await this.#save({ ...execution, ...end, stopDate: Date.now() / 1000 }).catch((error) =>
      this.#log.error(`The end of execution ${execution.name} was not recorded`, error),
    );
    this.#running.delete(execution.executionArn);
  }

  async #describe(arn: string): Promise<Execution> {
    const release = await this.#starts.acquire(arn);
    const isLive = this.#running.has(arn);
    const execution = await this.#journal.read<Execution>(PREFIX + arn).finally(release);
    if (!execution) throw new AwsError(400, 'ExecutionDoesNotExist', arn);
    if (execution.status !== 'RUNNING' || isLive) return execution;
    return { ...execution, status: 'ABORTED', cause: 'The service was stopped.' };
  }

  #save(value: Execution): Promise<void> {
    return this.#journal.commit([{ type: 'put', key: PREFIX + value.executionArn, value }]);
  }
}
