import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { AwsError } from './aws-error.ts';
import type { Exchange } from './http.ts';

/** How long a signature in a header holds. */
const HEADER_SECONDS = 15 * 60;
const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

export function sha256(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Checks a Signature Version 4 over `text`, and gives the access key id that made it. */
export function verifyText(
  text: string,
  claim: { credential: string; signature: string },
  secret: string,
): string {
  const [accessKeyId, ...scope] = claim.credential.split('/');
  const expected = [...scope, text].reduce(
    (key: Buffer, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${secret}`),
  );
  const given = Buffer.from(claim.signature, 'hex');
  if (scope.length !== 4 || given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new AwsError(403, 'SignatureDoesNotMatch', 'The signature does not match the request.');
  }
  return accessKeyId;
}

/** Checks a request signed in its header or its query, and gives the signer's access key id. */
export function verifyRequest(
  exchange: Exchange,
  payloadHash: string,
  secret: string,
  nowMs: number,
): string {
  const claim = claimOf(exchange);
  const scope = claim.credential.split('/').slice(1);
  const canonical = [
    exchange.method,
    // Every service but S3 encodes the path a second time.
    scope[2] === 's3' ? exchange.path : exchange.path.split('/').map(encode).join('/'),
    canonicalQuery(exchange.query),
    ...claim.headers.split(';').map((name) => canonicalHeader(exchange, name)),
    '',
    claim.headers,
    payloadHash,
  ].join('\n');
  const text = ['AWS4-HMAC-SHA256', claim.date, scope.join('/'), sha256(canonical)].join('\n');
  const accessKeyId = verifyText(text, claim, secret);
  const signedAtMs = Date.parse(claim.date.replace(/^(....)(..)(..)T(..)(..)/, '$1-$2-$3T$4:$5:'));
  if (!(nowMs <= signedAtMs + claim.seconds * 1000)) {
    throw new AwsError(403, 'AccessDenied', 'Request has expired');
  }
  return accessKeyId;
}

interface Claim {
  credential: string;
  headers: string;
  signature: string;
  date: string;
  seconds: number;
}

function claimOf({ request, query }: Exchange): Claim {
  const match = AUTHORIZATION.exec(request.headers.authorization ?? '');
  if (match) {
    const [, credential, headers, signature] = match;
    const date = String(request.headers['x-amz-date']);
    return { credential, headers, signature, date, seconds: HEADER_SECONDS };
  }
  const field = (name: string): string => {
    const value = query.get(`X-Amz-${name}`);
    if (value === null) throw new AwsError(403, 'AccessDenied', 'The request is not signed.');
    return value;
  };
  return {
    credential: field('Credential'),
    headers: field('SignedHeaders'),
    signature: field('Signature'),
    date: field('Date'),
    seconds: Number(field('Expires')),
  };
}

function canonicalHeader({ request }: Exchange, name: string): string {
  return `${name}:${String(request.headers[name]).trim().replace(/\s+/g, ' ')}`;
}

function canonicalQuery(query: URLSearchParams): string {
  const sorted = new URLSearchParams(query);
  sorted.delete('X-Amz-Signature');
  sorted.sort();
  return [...sorted].map(([name, value]) => `${encode(name)}=${encode(value)}`).join('&');
}

/** RFC 3986, which reserves five characters more than `encodeURIComponent` does. */
function encode(text: string): string {
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
