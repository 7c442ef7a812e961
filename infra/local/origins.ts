import { CORS } from '../cors.ts';
import type { Exchange } from './http.ts';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** A page that points its own DNS name at this machine still has to send that name. */
export function isAddressedToLoopback({ request }: Exchange): boolean {
  return LOOPBACK_HOST.test(request.headers.host ?? '');
}

/** Lets pages of the listed origins read answers. False for a page of any other origin. */
export function admitOrigin({ request, response }: Exchange, allowed: string[]): boolean {
  const { origin, host } = request.headers;
  if (origin === undefined || origin === `http://${host}`) return true;
  if (!allowed.includes(origin)) return false;
  response.setHeader('access-control-allow-origin', origin);
  response.setHeader('access-control-expose-headers', CORS.exposedHeaders.join(','));
  response.setHeader('vary', 'origin');
  return true;
}

export function answerPreflight({ response }: Exchange): void {
  response.writeHead(204, {
    'access-control-allow-methods': CORS.methods.join(','),
    'access-control-allow-headers': CORS.headers.join(','),
    'access-control-max-age': String(CORS.maxAgeSeconds),
  });
  response.end();
}
