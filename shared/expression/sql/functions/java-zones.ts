import { Zone } from '../../../base/zone';
import { pad } from '../calendar';

/** Java's old three-letter names, where the time zone database has none or means another place. */
const SHORT_NAMES: Readonly<Record<string, string>> = {
  PST: 'America/Los_Angeles',
  CST: 'America/Chicago',
  CTT: 'Asia/Shanghai',
  JST: 'Asia/Tokyo',
  IST: 'Asia/Kolkata',
  BST: 'Asia/Dhaka',
};

const OFFSET = /^(GMT|UTC|UT|)([+-])(\d\d?)(?::?(\d\d))?$/;

/** A zone by a name that java.time knows, such as Asia/Tokyo, UTC+8 or +08:00. */
export function zoneById(id: string): Zone | undefined {
  const [, , sign, hours, minutes = '00'] = OFFSET.exec(id) ?? [];
  const name = sign ? `${sign}${pad(Number(hours))}:${minutes}` : id === 'Z' ? 'UTC' : id;
  // Names are case-sensitive in Java.
  return /^[A-Z+-][^/]*(\/[A-Z][^/]*)*$/.test(name) && Zone.exists(name) ? Zone.named(name) : undefined;
}

/** The same for java.util.TimeZone, which takes an offset only after GMT, and any name that it does not know as UTC. */
export function legacyZone(id: string): Zone {
  const isKnown = (OFFSET.exec(id)?.[1] ?? 'GMT') === 'GMT';
  return (
    (isKnown ? zoneById(Object.hasOwn(SHORT_NAMES, id) ? SHORT_NAMES[id]! : id) : undefined) ??
    Zone.named('UTC')
  );
}
