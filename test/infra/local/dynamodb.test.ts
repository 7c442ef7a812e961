import { readFileSync } from 'node:fs';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
import { describe, expect, it } from 'vitest';
import { filesUnder } from '../../../infra/build/stamp.ts';
import { MISSING_GRANT } from '../../../infra/local/access.ts';
import { startProbe, TABLE } from './probe-stack.ts';

const { TableName } = TABLE;
const INDEXED = {
  ...TABLE,
  GlobalSecondaryIndexes: [
    {
      IndexName: 'byKind',
      KeySchema: [{ AttributeName: 'kind', KeyType: 'HASH' }],
      Projection: { ProjectionType: 'KEYS_ONLY' },
    },
  ],
};

const clientOf = (settings) => DynamoDBDocument.from(new DynamoDB(settings));

async function idsOfKind(client, kind) {
  const { Items } = await client.query({
    TableName,
    IndexName: 'byKind',
    KeyConditionExpression: 'kind = :kind',
    ExpressionAttributeValues: { ':kind': kind },
  });
  return Items.map(({ id }) => id).sort();
}

describe('tables', () => {
  it('let one of many conditional writes through', async () => {
    const client = clientOf((await startProbe()).aws('dynamodb'));
    const put = () =>
      client.put({ TableName, Item: { id: 'a' }, ConditionExpression: 'attribute_not_exists(id)' });
    const ends = await Promise.all(
      Array.from({ length: 8 }, () =>
        put().then(
          () => 'stored',
          ({ name }) => name,
        ),
      ),
    );
    expect(ends.sort()).toEqual([...Array(7).fill('ConditionalCheckFailedException'), 'stored']);
  });

  it('fill an index that an upgrade adds, and keep it in step', async () => {
    const first = await startProbe();
    for (const id of 'abc')
      await clientOf(first.aws('dynamodb')).put({ TableName, Item: { id, kind: 'old' } });
    await first.stop();

    const client = clientOf(
      (await startProbe({ dataDir: first.dataDir, tables: [INDEXED] })).aws('dynamodb'),
    );
    expect(await idsOfKind(client, 'old')).toEqual(['a', 'b', 'c']);
    await client.put({ TableName, Item: { id: 'a', kind: 'new' } });
    await client.delete({ TableName, Key: { id: 'b' } });
    expect([await idsOfKind(client, 'old'), await idsOfKind(client, 'new')]).toEqual([
      ['c'],
      ['a'],
    ]);
  });

  it('end a page at 1 MB, and go on from there', async () => {
    const client = clientOf((await startProbe()).aws('dynamodb'));
    for (const id of 'abcdef')
      await client.put({ TableName, Item: { id, text: 'x'.repeat(300_000) } });
    const page = await client.scan({ TableName });
    const rest = await client.scan({ TableName, ExclusiveStartKey: page.LastEvaluatedKey });
    expect([page.Count, rest.Count, rest.LastEvaluatedKey]).toEqual([4, 2, undefined]);
  });

  it('leave no bytes of a deleted item in the folder after a stop', async () => {
    const probe = await startProbe();
    const client = clientOf(probe.aws('dynamodb'));
    const holds = (text) =>
      filesUnder(probe.dataDir).some((file) => readFileSync(file).includes(text));
    await client.put({ TableName, Item: { id: 'a', name: 'Qzjxkvbw' } });
    expect(holds('Qzjxkvbw')).toBe(true);
    await client.delete({ TableName, Key: { id: 'a' } });
    await probe.stop();
    expect(holds('Qzjxkvbw')).toBe(false);
  });
});

describe('access to them', () => {
  it("is what the caller's policy grants, and a refusal is reported", async () => {
    const probe = await startProbe();
    const client = clientOf(probe.aws('dynamodb', 'Probe'));
    await expect(client.put({ TableName, Item: { id: 'a' } })).rejects.toThrow(
      'not authorized to perform dynamodb:PutItem',
    );
    expect((await client.get({ TableName, Key: { id: 'a' } })).Item).toBeUndefined();
    expect(probe.errors).toEqual([expect.stringContaining(MISSING_GRANT)]);
  });

  it("needs the folder's secret", async () => {
    const settings = (await startProbe()).aws('dynamodb');
    const credentials = { ...settings.credentials, secretAccessKey: 'wrong' };
    await expect(clientOf({ ...settings, credentials }).scan({ TableName })).rejects.toThrow(
      'signature does not match',
    );
    const headers = { 'x-amz-target': 'DynamoDB_20120810.Scan' };
    const unsigned = await fetch(settings.endpoint, {
      method: 'POST',
      headers,
      body: JSON.stringify({ TableName }),
    });
    expect(unsigned.status).toBe(403);
  });
});
