import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { build } from '../../../infra/build/steps.ts';
import { OWNER } from '../../../infra/local/access.ts';
import { functionArn, stateMachineArn, tableArn } from '../../../infra/local/arns.ts';
import { readFolderRecord } from '../../../infra/local/data-folder.ts';
import { startLocalService } from '../../../infra/local/service.ts';
import type { StackSpec, TableSpec } from '../../../infra/local/specs.ts';
import { temporaryFolder } from '../../support/temporary.ts';

export const TABLE: TableSpec = {
  TableName: 'Things',
  AttributeDefinitions: ['id', 'kind'].map((AttributeName) => ({
    AttributeName,
    AttributeType: 'S',
  })),
  KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
};

const task = { Type: 'Task', Resource: functionArn('Probe'), End: true };
const ItemProcessor = { StartAt: 'One', States: { One: task } };

/** A small stack around `probe.mjs`, which runs in this process until the test ends. */
export async function startProbe({
  dataDir = temporaryFolder(),
  timeoutSeconds = 60,
  ...changes
}: Partial<StackSpec> & { dataDir?: string; timeoutSeconds?: number } = {}) {
  await build(['thread']);
  const [CALLS, GATE] = ['calls', 'gate'].map((name) => join(dataDir, name));
  writeFileSync(CALLS, '');
  const stack: StackSpec = {
    tables: [TABLE],
    buckets: [
      {
        name: 'files',
        versioned: true,
        lifecycle: [],
        triggers: [{ prefix: 'in/', functionName: 'Probe' }],
      },
    ],
    functions: [
      {
        name: 'Probe',
        handler: 'probe.handler',
        memoryMb: 128,
        timeoutSeconds,
        environment: { CALLS, GATE },
        policy: [{ Effect: 'Allow', Action: 'dynamodb:Get*', Resource: tableArn('Things') }],
        retries: 1,
      },
    ],
    routes: ['GET /{proxy+}', 'GET /things/{id}', 'GET /things/new', 'POST /things'].map((key) => ({
      key,
      functionName: 'Probe',
    })),
    stateMachines: [
      {
        arn: stateMachineArn('Machine'),
        definition: JSON.stringify({
          StartAt: 'All',
          States: { All: { Type: 'Map', ItemProcessor, End: true } },
        }),
        policy: [{ Effect: 'Allow', Action: 'lambda:InvokeFunction', Resource: task.Resource }],
      },
    ],
    schedules: [],
    ...changes,
  };
  const errors: string[] = [];
  const service = await startLocalService({
    stack,
    bundleDir: import.meta.dirname,
    dataDir,
    port: 0,
    allowedOrigins: ['https://allowed.example'],
    onError: (line) => errors.push(line),
  });
  onTestFinished(service.stop);
  const secretAccessKey = readFolderRecord(dataDir).signingSecret;
  return {
    ...service,
    dataDir,
    errors,
    calls: () =>
      readFileSync(CALLS, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    openGate: () => writeFileSync(GATE, ''),
    /** The settings of an AWS client for one of the local services. */
    aws: (name: string, accessKeyId = OWNER) => ({
      endpoint: `${service.url}/_aws/${name}`,
      region: 'us-east-1',
      credentials: { accessKeyId, secretAccessKey },
    }),
  };
}
