import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { describe, expect, it } from 'vitest';
import { functionArn, stateMachineArn } from '../../../infra/local/arns.ts';
import { eventually } from '../../support/eventually.ts';
import { startProbe } from './probe-stack.ts';

const publish = (probe, event) =>
  new LambdaClient(probe.aws('lambda')).send(
    new InvokeCommand({
      FunctionName: functionArn('Probe'),
      InvocationType: 'Event',
      Payload: JSON.stringify(event),
    }),
  );

describe('events', () => {
  it("announce an object under the trigger's prefix, with its key encoded as S3 does", async () => {
    const probe = await startProbe();
    const s3 = new S3Client(probe.aws('s3'));
    await s3.send(new PutObjectCommand({ Bucket: 'files', Key: 'out/a', Body: 'abc' }));
    const { VersionId } = await s3.send(
      new PutObjectCommand({ Bucket: 'files', Key: 'in/a b+é', Body: 'abc' }),
    );
    await eventually(() => expect(probe.calls()).toHaveLength(1));
    expect(probe.calls()[0].Records[0].s3.object).toMatchObject({
      key: 'in/a+b%2B%C3%A9',
      size: 3,
      versionId: VersionId,
    });
  });

  it('come again after a restart, unless they were handled', async () => {
    const first = await startProbe();
    await publish(first, { wish: 'throw' });
    await eventually(() => expect(first.errors.join()).toContain('Dead letter'));
    expect(first.calls()).toHaveLength(2);
    await publish(first, { wish: 'wait' });
    await eventually(() => expect(first.calls()).toHaveLength(3));
    await first.stop();

    const second = await startProbe({ dataDir: first.dataDir });
    await eventually(() => expect(second.calls()).toEqual([{ wish: 'wait' }]));
  });

  it('come from a schedule', async () => {
    const probe = await startProbe({
      schedules: [
        {
          name: 'Often',
          expression: 'rate(1 minute)',
          timezone: 'UTC',
          targetArn: functionArn('Probe'),
          input: '{"a":1}',
        },
      ],
    });
    await eventually(() => expect(probe.calls()).toContainEqual({ a: 1, restarted: true }));
  });
});

describe('executions', () => {
  const start = (probe, name, input) =>
    new SFNClient(probe.aws('states')).send(
      new StartExecutionCommand({
        stateMachineArn: stateMachineArn('Machine'),
        name,
        input: JSON.stringify(input),
      }),
    );
  const endOf = (probe, { executionArn }) =>
    eventually(async () => {
      const command = new DescribeExecutionCommand({ executionArn });
      const execution = await new SFNClient(probe.aws('states')).send(command);
      expect(execution.status).not.toBe('RUNNING');
      return execution;
    });

  it('run their tasks on the functions, once for each name', async () => {
    const probe = await startProbe();
    const input = [{ a: 1 }, { a: 2 }];
    expect(await endOf(probe, await start(probe, 'once', input))).toMatchObject({
      status: 'SUCCEEDED',
      output: JSON.stringify(input),
    });
    await expect(start(probe, 'once', input)).rejects.toHaveProperty(
      'name',
      'ExecutionAlreadyExists',
    );
  });

  it("fail where a state's data passes 256 KiB", async () => {
    const probe = await startProbe();
    const { status, cause } = await endOf(probe, await start(probe, 'large', [{ wish: 'grow' }]));
    expect([status, cause]).toEqual(['FAILED', expect.stringContaining('the limit is 262144')]);
  });

  it('read as aborted after a restart', async () => {
    const first = await startProbe();
    const execution = await start(first, 'cut', [{ wish: 'wait' }]);
    await first.stop();
    const second = await startProbe({ dataDir: first.dataDir });
    expect((await endOf(second, execution)).status).toBe('ABORTED');
  });
});
