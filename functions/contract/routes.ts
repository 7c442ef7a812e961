import { keyRoutes } from './keys.ts';
import { serviceRoutes } from './service.ts';

/** Every route, by the name of its operation. */
export const ROUTES = {
  ...serviceRoutes,
  ...keyRoutes,
};

export type Operation = keyof typeof ROUTES;
