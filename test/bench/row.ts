/** One line of the benchmark: something of ours beside its peer, measured in the same run. */
export interface Row {
  what: string;
  ours: string;
  beside: string;
  result: string;
  target: string;
  met: boolean;
}
