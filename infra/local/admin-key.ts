import { createHmac } from 'node:crypto';

/** A data folder's own admin key. It is the same at every start, and is written nowhere. */
export function adminKeyOf(signingSecret: string): string {
  return `dmn_${createHmac('sha256', signingSecret).update('admin key').digest('base64url')}`;
}
