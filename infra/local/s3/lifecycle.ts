import type { LifecycleRule } from '../specs.ts';
import type { Bucket, Version } from './bucket.ts';

const DAY_MS = 86_400_000;

/** Applies a bucket's lifecycle rules. */
export async function expireObjects(bucket: Bucket, nowMs: number): Promise<void> {
  for (const rule of bucket.spec.lifecycle) {
    if (!rule.ExpirationInDays && !rule.NoncurrentVersionExpiration) continue;
    for await (const [key, versions] of bucket.list(rule.Prefix ?? '')) {
      const [latest] = versions;
      if (latest.blob && isOlder(latest, rule.ExpirationInDays, nowMs)) {
        await bucket.delete(key);
      } else if (survivors(versions, rule, nowMs).length < versions.length) {
        await bucket.update(key, (current) => survivors(current, rule, nowMs));
      }
    }
  }
}

/** A version ages from when the next one replaced it. Delete markers that hide nothing go too. */
function survivors(versions: Version[], rule: LifecycleRule, nowMs: number): Version[] {
  const days = rule.NoncurrentVersionExpiration?.NoncurrentDays;
  const kept = versions.filter((_, at) => at === 0 || !isOlder(versions[at - 1], days, nowMs));
  return kept.some(({ blob }) => blob) ? kept : [];
}

function isOlder({ modifiedMs }: Version, days: number | undefined, nowMs: number): boolean {
  return days !== undefined && nowMs - modifiedMs >= days * DAY_MS;
}
