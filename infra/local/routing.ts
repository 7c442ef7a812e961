import { DemeanorError } from '../../shared/errors.ts';
import type { RouteSpec } from './specs.ts';

export interface RouteMatch extends RouteSpec {
  /** Decoded, as an HTTP API passes it on. */
  path: string;
  parameters: Record<string, string>;
}

/** An HTTP API decodes a path before it routes it, so no segment can carry `# % / ?`. */
const ENCODED_DELIMITER = /%(23|25|2f|3f)/i;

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
      return { route, pattern: new RegExp(`^${source}$`, 's') };
    });
  return (method, encodedPath) => {
    const path = decode(encodedPath);
    for (const { route, pattern } of patterns) {
      const match = pattern.exec(`${method} ${path}`);
      if (match) return { ...route, path, parameters: { ...match.groups } };
    }
    throw new DemeanorError('not_found', `There is no route ${method} ${path}.`);
  };
}

function decode(path: string): string {
  if (ENCODED_DELIMITER.test(path)) {
    throw new DemeanorError('invalid_request', 'An id in a path must not contain / ? # or %.');
  }
  try {
    return decodeURIComponent(path);
  } catch {
    throw new DemeanorError('invalid_request', 'The path is not percent-encoded UTF-8.');
  }
}
