import { DemeanorError } from '../../shared/errors.ts';
import type { Caller } from '../contract/keys.ts';
import type { Role } from '../contract/route.ts';
import { findKey, hashOf, keyIdOf } from '../storage/keys.ts';

/** Whose key an Authorization header holds. Nothing is cached, so a revoked key fails at once. */
export async function authenticate(header: string | undefined): Promise<Caller> {
  const secret = header?.match(/^Bearer +(\S.*)$/i)?.[1];
  if (!secret) {
    throw new DemeanorError(
      'unauthorized',
      'Send a key in the header "Authorization: Bearer KEY".',
    );
  }
  const hash = hashOf(secret);
  if (hash === process.env.DEMEANOR_ADMIN_KEY_HASH) {
    return { id: keyIdOf(hash), name: 'admin', role: 'admin' };
  }
  const key = await findKey(hash);
  if (!key) throw new DemeanorError('unauthorized', 'The key is unknown or has been revoked.');
  return { id: key.id, name: key.name, role: key.role };
}

export function authorise({ role }: Caller, allowed: readonly Role[]): void {
  if (allowed.includes(role)) return;
  throw new DemeanorError(
    'forbidden',
    `This key has the role ${role}, and the route needs ${allowed.join(' or ')}.`,
  );
}
