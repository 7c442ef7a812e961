import { DemeanorError } from '../../shared/errors.ts';
import type { RouteSpec } from './specs.ts';

export interface RouteMatch extends RouteSpec {
  parameters: Record<string, string>;
}

/** Finds a request's route as an HTTP API does: a literal, then a parameter, then a greedy one. */
export function createRouter(routes: RouteSpec[]): (method: string, path: string) => RouteMatch {
  const looseness = ({ key }: RouteSpec): number =>
    key.includes('+}') ? Number.MAX_SAFE_INTEGER : key.split('{').length;
  const patterns = routes
    .toSorted((a, b) => looseness(a) - looseness(b))
    .map((route) => {
      const source = route.key
        .replaceAll('.', '\\.')
        .replace(/\{(\w+)\+\}/g, '(?<$1>.+)')
        .replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
      return { route, pattern: new RegExp(`^${source}$`) };
    });
  return (method, path) => {
    for (const { route, pattern } of patterns) {
      const match = pattern.exec(`${method} ${path}`);
      if (!match) continue;
      const parameters = Object.entries(match.groups ?? {}).map(([name, it]) => [name, decode(it)]);
      return { ...route, parameters: Object.fromEntries(parameters) };
    }
    throw new DemeanorError('not_found', `There is no route ${method} ${path}.`);
  };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new DemeanorError('invalid_request', `"${segment}" is not percent-encoded UTF-8.`);
  }
}
