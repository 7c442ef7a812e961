import { DemeanorError } from '../../shared/errors.ts';
import type { keyRoutes } from '../contract/keys.ts';
import { createKey, listKeys, revokeKey } from '../storage/keys.ts';
import type { Handlers } from './operation.ts';

export const keyHandlers: Handlers<typeof keyRoutes> = {
  whoami: async ({ caller }) => caller,

  createKey: ({ body, now }) => createKey(body, now),

  listKeys: async () => ({ items: await listKeys(), cursor: null }),

  async revokeKey({ params, now }) {
    if (!(await revokeKey(params.id, now))) {
      throw new DemeanorError('not_found', 'There is no stored key with that id.');
    }
  },
};
