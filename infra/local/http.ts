import type { IncomingMessage, ServerResponse } from 'node:http';

/** A request with its target split but not normalised, since `..` may be part of an S3 key. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  method: string;
  path: string;
  rawQuery: string;
  query: URLSearchParams;
}

export function exchangeOf(request: IncomingMessage, response: ServerResponse): Exchange {
  const [path, ...rest] = (request.url ?? '/').split('?');
  const rawQuery = rest.join('?');
  const method = request.method ?? 'GET';
  return { request, response, method, path, rawQuery, query: new URLSearchParams(rawQuery) };
}

/** The body's chunks. A reader that stops early can still answer, as the socket stays open. */
export function chunksOf(request: IncomingMessage): AsyncIterable<Buffer> {
  return request.iterator({ destroyOnReturn: false });
}

/** The whole body, or null as soon as it is known to pass the limit. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer | null> {
  if (Number(request.headers['content-length']) > maxBytes) return null;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunksOf(request)) {
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) });
  response.end(body);
}
