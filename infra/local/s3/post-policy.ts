import { AwsError } from '../aws-error.ts';

type Condition =
  | Record<string, string>
  | ['eq' | 'starts-with', string, string]
  | ['content-length-range', number, number];

export interface SizeRange {
  minBytes: number;
  maxBytes: number;
}

const NEEDS_NO_CONDITION = /^(bucket$|policy$|x-amz-signature$|x-ignore-)/;

/**
 * Holds a form to its signed policy as S3 does: every condition is met, and every field has one.
 * Field names are in lower case. Gives the sizes that the file may have.
 */
export function checkPostPolicy(fields: Map<string, string>, nowMs: number): SizeRange {
  const policy: { expiration: string; conditions: Condition[] } = JSON.parse(
    Buffer.from(fields.get('policy') ?? '', 'base64').toString(),
  );
  if (!(nowMs < Date.parse(policy.expiration))) throw refusal('Policy expired.');
  const size = { minBytes: 0, maxBytes: 5 * 2 ** 30 };
  const unchecked = new Set([...fields.keys()].filter((name) => !NEEDS_NO_CONDITION.test(name)));
  const check = (test: string, field: string, wanted: string): void => {
    const name = field.toLowerCase();
    const value = fields.get(name) ?? '';
    const isMet = test === 'eq' ? value === wanted : value.startsWith(wanted);
    if (!isMet) throw refusal(`Policy Condition failed: ${field}`);
    unchecked.delete(name);
  };
  for (const condition of policy.conditions) {
    if (!Array.isArray(condition)) {
      for (const [field, wanted] of Object.entries(condition)) check('eq', field, wanted);
    } else if (condition[0] === 'content-length-range') {
      [, size.minBytes, size.maxBytes] = condition;
    } else {
      check(condition[0], condition[1].slice('$'.length), condition[2]);
    }
  }
  if (unchecked.size > 0) throw refusal(`Extra input fields: ${[...unchecked].join(', ')}`);
  return size;
}

function refusal(reason: string): AwsError {
  return new AwsError(403, 'AccessDenied', `Invalid according to Policy: ${reason}`);
}
