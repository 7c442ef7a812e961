import * as z from 'zod';
import type { Routes } from './route.ts';

export const serviceRoutes = {
  health: {
    method: 'GET',
    path: '/health',
    tag: 'Service',
    summary: 'Check that the service answers',
    roles: 'open',
    status: 200,
    response: z.object({ status: z.literal('ok') }),
  },
  openapi: {
    method: 'GET',
    path: '/openapi.json',
    tag: 'Service',
    summary: 'Read this description of the API',
    roles: 'open',
    status: 200,
    response: z.record(z.string(), z.unknown()),
  },
  consolePage: {
    method: 'GET',
    path: '/',
    tag: 'Service',
    summary: 'Open the console',
    roles: 'open',
    status: 200,
    produces: ['text/html'],
  },
  consoleAsset: {
    method: 'GET',
    path: '/assets/{name}',
    tag: 'Service',
    summary: "Read one of the console's files",
    roles: 'open',
    params: z.object({ name: z.string() }),
    status: 200,
    produces: ['*/*'],
  },
} as const satisfies Routes;
