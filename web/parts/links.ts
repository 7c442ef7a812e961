/**
 * The address of a page. The router undoes `encodeURI`, and no id holds a `/`, `?` or `#`, so each
 * part comes back as it went in.
 */
export function pathTo(...parts: string[]): string {
  return encodeURI(`/${parts.join('/')}`);
}

export interface IdRoute {
  params: { id: string };
}
