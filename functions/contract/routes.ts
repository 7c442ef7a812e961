import { keyRoutes } from './keys.ts';
import { listeningRoutes } from './listening.ts';
import { modelRoutes } from './models.ts';
import { ratingRoutes } from './ratings.ts';
import { serviceRoutes } from './service.ts';
import { trainingRoutes } from './trainings.ts';

/** Every route, by the name of its operation. */
export const ROUTES = {
  ...serviceRoutes,
  ...ratingRoutes,
  ...listeningRoutes,
  ...trainingRoutes,
  ...modelRoutes,
  ...keyRoutes,
};

export type Operation = keyof typeof ROUTES;
