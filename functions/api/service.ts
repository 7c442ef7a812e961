import { describeApi } from '../contract/openapi.ts';
import { ROUTES } from '../contract/routes.ts';
import type { serviceRoutes } from '../contract/service.ts';
import { consoleAsset, consolePage } from './console-files.ts';
import type { Handlers } from './operation.ts';

let description: Record<string, unknown> | undefined;

export const serviceHandlers: Handlers<typeof serviceRoutes> = {
  health: async () => ({ status: 'ok' }),

  async openapi() {
    description ??= describeApi(ROUTES);
    return description;
  },

  consolePage: ({ now }) => consolePage(now),

  consoleAsset: ({ params }) => consoleAsset(params.name),
};
