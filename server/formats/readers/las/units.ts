import type { Units } from '#shared/data/lengths';
import { FOOT, globeUnits, gridUnits, type LengthUnit, METRE, SURVEY_FOOT } from '../../frames/units.ts';
import type { Input } from '../../input/input.ts';
import { unitOfSystem } from './epsg-units.ts';
import { boundsOf, findRecord } from './header.ts';

const PROJECTION = 'LASF_Projection';
const [WKT_RECORD, KEYS_RECORD] = [2112, 34735];
const KEYS = {
  model: 1024,
  geographic: 2048,
  projected: 3072,
  unit: 3076,
  vertical: 4096,
  verticalUnit: 4099,
};
const [GEOGRAPHIC_MODEL, GEOCENTRIC_MODEL] = [2, 3];
const UNIT_CODES: Record<number, LengthUnit | undefined> = { 9001: METRE, 9002: FOOT, 9003: SURVEY_FOOT };
const LATE_HEADER_BYTES = 60;
const MOST_LATE_RECORDS = 64;
const MOST_WKT_BYTES = 2 ** 16;

interface System {
  across?: LengthUnit | 'degrees';
  up?: LengthUnit;
}

/** From GeoTIFF's keys, each four numbers: its id, where its value is, a count and the value. */
function systemOfKeys(record: Buffer): System {
  const keys = new Map<number, number>();
  for (let at = 8; at + 8 <= record.length; at += 8)
    if (record.readUInt16LE(at + 2) === 0) keys.set(record.readUInt16LE(at), record.readUInt16LE(at + 6));
  const unit = (own: number, system: number): LengthUnit | undefined =>
    UNIT_CODES[keys.get(own) ?? 0] ?? unitOfSystem(keys.get(system));
  const up = unit(KEYS.verticalUnit, KEYS.vertical);
  const model = keys.get(KEYS.model);
  if (model === GEOCENTRIC_MODEL) return { across: METRE };
  if (model === GEOGRAPHIC_MODEL) return { across: 'degrees', up };
  return {
    across: unit(KEYS.unit, KEYS.projected) ?? (keys.has(KEYS.geographic) ? 'degrees' : undefined),
    up,
  };
}

function unitOfText(name: string | undefined, size: number): LengthUnit | undefined {
  // libLAS writes the size of a foot as 1.
  if (size === 1 && /f[oe]{2}t/i.test(name ?? '')) return /us/i.test(name ?? '') ? SURVEY_FOOT : FOOT;
  return [METRE, FOOT, SURVEY_FOOT].find(({ metres }) => Math.abs(metres - size) < 1e-7);
}

/** From well-known text, version 1 or 2. A unit counts if it belongs to a system itself, or to one of its axes. */
function systemOfText(text: string): System {
  const system: System = {};
  const open: string[] = [];
  for (const [token, keyword, name, size] of text.matchAll(
    /\b(\w+) ?[[(](?:\s*"([^"]*)"\s*,\s*(\d[\d.e+-]*))?|"[^"]*"|[\])]/gi,
  )) {
    if (!keyword) {
      if (token.length === 1) open.pop();
      continue;
    }
    const word = keyword.toUpperCase();
    const owner = open.at(open.at(-1) === 'AXIS' ? -2 : -1) ?? '';
    const isOutermost = !open.some((outer) => /^(PROJ|TARGETCRS)/.test(outer));
    if (/^GEOG(CS|CRS)$/.test(word) && isOutermost) system.across = 'degrees';
    if (/^(LENGTH)?UNIT$/.test(word) && !open.includes('TARGETCRS')) {
      const unit = unitOfText(name, Number(size));
      if (owner.startsWith('VERT') || (owner === 'GEOGCRS' && word === 'LENGTHUNIT')) system.up = unit;
      else if (/^(PROJ|GEOCCS|GEODCRS|LOCAL_CS|ENGCRS)/.test(owner)) system.across = unit;
    }
    open.push(word);
  }
  return system;
}

/** LAS 1.4 may keep its coordinate system after the points, where only a file that can seek shows it in time. */
async function findLateText({ ranges }: Input, header: Buffer): Promise<Buffer | undefined> {
  if (!ranges || header[25] < 4 || header.length < 247) return undefined;
  let at = Number(header.readBigUInt64LE(235));
  for (
    let left = Math.min(header.readUInt32LE(243), MOST_LATE_RECORDS);
    left > 0 && at + LATE_HEADER_BYTES <= ranges.size;
    left--
  ) {
    const head = Buffer.from(await ranges.read(at, LATE_HEADER_BYTES));
    const length = Number(head.readBigUInt64LE(20));
    at += LATE_HEADER_BYTES;
    if (head.toString('latin1', 2, 17) === PROJECTION && head.readUInt16LE(18) === WKT_RECORD)
      return Buffer.from(await ranges.read(at, Math.min(length, MOST_WKT_BYTES)));
    at += length;
  }
  return undefined;
}

/** The units of a LAS or LAZ file, from the coordinate system in its header. */
export async function readLasUnits(input: Input, header: Buffer): Promise<Units> {
  const text = findRecord(header, PROJECTION, WKT_RECORD) ?? (await findLateText(input, header));
  const written = systemOfText(text?.toString('latin1') ?? '');
  const keyed = systemOfKeys(findRecord(header, PROJECTION, KEYS_RECORD) ?? Buffer.alloc(0));
  const [across, up] = [written.across ?? keyed.across, written.up ?? keyed.up];
  if (across !== 'degrees') return across ? gridUnits(across, up) : {};
  const { west, east, south, north } = boundsOf(header);
  // Writers also name the globe that a projection of their own is based on.
  const onGlobe = Math.max(east, -west) <= 360 && Math.max(north, -south) <= 90;
  return onGlobe ? globeUnits((south + north) / 2, up ?? METRE) : {};
}
