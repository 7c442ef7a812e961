import { promisify } from 'node:util';
import batchGetItem from 'dynalite/actions/batchGetItem.js';
import batchWriteItem from 'dynalite/actions/batchWriteItem.js';
import deleteItem from 'dynalite/actions/deleteItem.js';
import getItem from 'dynalite/actions/getItem.js';
import putItem from 'dynalite/actions/putItem.js';
import query from 'dynalite/actions/query.js';
import scan from 'dynalite/actions/scan.js';
import updateItem from 'dynalite/actions/updateItem.js';
import batchGetItemRules from 'dynalite/validations/batchGetItem.js';
import batchWriteItemRules from 'dynalite/validations/batchWriteItem.js';
import deleteItemRules from 'dynalite/validations/deleteItem.js';
import getItemRules from 'dynalite/validations/getItem.js';
import validations from 'dynalite/validations/index.js';
import putItemRules from 'dynalite/validations/putItem.js';
import queryRules from 'dynalite/validations/query.js';
import scanRules from 'dynalite/validations/scan.js';
import updateItemRules from 'dynalite/validations/updateItem.js';
import { tableArn } from '../arns.ts';
import { AwsError } from '../aws-error.ts';
import type { SignedCall } from '../json-protocol.ts';

const OPERATIONS = new Map([
  ['BatchGetItem', { act: batchGetItem, rules: batchGetItemRules }],
  ['BatchWriteItem', { act: batchWriteItem, rules: batchWriteItemRules }],
  ['DeleteItem', { act: deleteItem, rules: deleteItemRules }],
  ['GetItem', { act: getItem, rules: getItemRules }],
  ['PutItem', { act: putItem, rules: putItemRules }],
  ['Query', { act: query, rules: queryRules }],
  ['Scan', { act: scan, rules: scanRules }],
  ['UpdateItem', { act: updateItem, rules: updateItemRules }],
]);

interface Input {
  TableName?: string;
  IndexName?: string;
  RequestItems?: Record<string, unknown>;
}

/** How dynalite reports a refusal. */
interface Refusal {
  statusCode?: number;
  body: { __type: string; message?: string; Message?: string };
}

/** Runs one DynamoDB call through dynalite's validation and its implementation. */
export async function callDynamoDb(store: object, call: SignedCall): Promise<unknown> {
  const operation = OPERATIONS.get(call.operation);
  if (!operation) {
    throw new AwsError(400, 'UnknownOperationException', `${call.operation} does not run locally.`);
  }
  const { act, rules } = operation;
  try {
    const input = validations.checkTypes<Input>(JSON.parse(call.body), rules.types);
    validations.checkValidations(input, rules.types, rules.custom, store);
    for (const arn of resourcesOf(input)) call.caller.require(`dynamodb:${call.operation}`, arn);
    return await promisify(act)(store, input);
  } catch (error) {
    const { statusCode, body } = error as Refusal;
    if (!statusCode) throw error;
    throw new AwsError(statusCode, body.__type, body.message ?? body.Message ?? '');
  }
}

function resourcesOf({ TableName = '', IndexName, RequestItems }: Input): string[] {
  if (RequestItems) return Object.keys(RequestItems).map(tableArn);
  return [IndexName ? `${tableArn(TableName)}/index/${IndexName}` : tableArn(TableName)];
}
