import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { DemeanorError } from '../../shared/errors.ts';
import type { Route } from '../contract/route.ts';
import { type Body, parseJson, readBody } from './body.ts';
import { checked } from './issues.ts';

/** Left blank, as a form leaves them, these take their defaults. A blank id is a mistake. */
const MAY_BE_BLANK = /^(voices|format|degrees|model|wait|limit|from|to|recordedAt|minConfidence)$/;

/** `speaker=+4930…` would be stored with a space, where no path could find or erase it. */
const TELEPHONE_NUMBER = /(^|&)speakers?([.[%][^=&]*)?=([^&]*:)?\+\d/;

/** `speaker.0` and `metadata.KEY`, or `speakers[0]` and `metadata[KEY]` as OpenAPI writes them. */
const MEMBER = /^(speakers?|metadata)(?:\.(.*)|\[(.*)\])$/s;

function invalid(message: string): DemeanorError {
  return new DemeanorError('invalid_request', message);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Moves members that are written beside their object into it. */
function nested(flat: unknown): unknown {
  if (!isObject(flat)) return flat;
  const result = { ...flat };
  for (const [key, value] of Object.entries(flat)) {
    const [, owner, dotted, bracketed] = key.match(MEMBER) ?? [];
    if (!owner) continue;
    const name = owner === 'metadata' ? owner : 'speakers';
    const members = result[name] ?? {};
    if (!isObject(members)) throw invalid(`${name} must be an object.`);
    result[name] = { ...members, [dotted ?? bracketed]: value };
    delete result[key];
  }
  // The schema would drop this key without a word.
  if (isObject(result.metadata) && Object.hasOwn(result.metadata, '__proto__')) {
    throw invalid('metadata must not have the key __proto__.');
  }
  return result;
}

/** A name that comes more than once gets a list. */
function gathered(pairs: [string, string][]): Record<string, string | string[]> {
  const values = new Map<string, string | string[]>();
  for (const [name, value] of pairs) {
    const earlier = values.get(name);
    values.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(values);
}

function queryIn({ rawQueryString = '' }: APIGatewayProxyEventV2, fields: Body['fields']): unknown {
  if (TELEPHONE_NUMBER.test(rawQueryString)) {
    throw invalid('In a query, + stands for a space. Write the + of a speaker id as %2B.');
  }
  const pairs = [...new URLSearchParams(rawQueryString), ...fields];
  return nested(
    gathered(pairs.filter(([name, value]) => value !== '' || !MAY_BE_BLANK.test(name))),
  );
}

/** Every part of a request that its route declares, checked. The gateway has decoded the path. */
export async function readRequest(route: Route, event: APIGatewayProxyEventV2): Promise<object> {
  const { fields, ...body } = await readBody(event);
  // Where only JSON is taken, it is read whatever its label: curl -d calls it a form.
  const isJson = !route.bytes || /[/+]json$/.test(body.contentType);
  return {
    ...body,
    params: route.params && checked(route.params, event.pathParameters, 'The path'),
    query: route.query && checked(route.query, queryIn(event, fields), 'The query'),
    headers: route.headers && checked(route.headers, event.headers, 'The headers'),
    body:
      route.body && isJson
        ? checked(route.body, nested(parseJson(body.bytes)), 'The body')
        : undefined,
  };
}
