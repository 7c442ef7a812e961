import type { z } from 'zod';
import { DemeanorError } from '../../shared/errors.ts';

const ISSUES_SHOWN = 10;

/** Names the value and the limit, where zod's own words would give only one of them. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (issue.code === 'invalid_type') {
    if (input === undefined) return 'is missing';
    return issue.expected === 'number' ? 'must be a number' : undefined;
  }
  if (issue.code !== 'too_big' && issue.code !== 'too_small') return undefined;
  const limit =
    issue.code === 'too_big' ? `the limit is ${issue.maximum}` : `the least is ${issue.minimum}`;
  if (typeof input === 'string') return `has ${[...input].length} characters; ${limit}`;
  return Array.isArray(input) ? `holds ${input.length} items; ${limit}` : `is ${input}; ${limit}`;
}

function describeIssue(issue: z.core.$ZodIssue, place: string): string {
  const message =
    issue.code === 'invalid_key' ? `its name ${issue.issues[0].message}` : issue.message;
  return `${issue.path.join('.') || place}: ${message}`.slice(0, 500);
}

/** The value as the schema gives it back, or a refusal that names each fault. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const result = schema.safeParse(value, { error: inPlainWords });
  if (result.success) return result.data;
  const { issues } = result.error;
  const shown = issues.slice(0, ISSUES_SHOWN).map((issue) => describeIssue(issue, place));
  if (issues.length > ISSUES_SHOWN) shown.push(`and ${issues.length - ISSUES_SHOWN} more`);
  throw new DemeanorError('invalid_request', `${shown.join('; ')}.`);
}
