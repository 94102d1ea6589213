import { SHOWN } from '../../style/colour.ts';
import type { MeshLinks, Surface } from '../shape.ts';
import { findGuides, type Guides } from './guides.ts';
import type { Run } from './runs.ts';
import { listSections, SECTION_STRIDE } from './sections.ts';

/** How finely a cartoon is cut up: the segments along a residue of helix, and the even number of sides round it. */
export interface Fineness {
  segments: number;
  sides: number;
}

/** Writes the triangles between a section whose vertices start at `first` and the next. Gives the place after them. */
function joinSections(triangles: Uint32Array, filled: number, first: number, sides: number): number {
  for (let side = 0; side < sides; side++, filled += 6) {
    const here = first + side;
    const beside = side + 1 < sides ? here + 1 : first;
    triangles[filled] = triangles[filled + 3] = here;
    triangles[filled + 1] = beside;
    triangles[filled + 2] = triangles[filled + 4] = beside + sides;
    triangles[filled + 5] = here + sides;
  }
  return filled;
}

/** A fan across each section that shows while the one before or after it is hidden. */
function lidsOf(colours: Uint32Array, sides: number): Uint32Array {
  const triangles: number[] = [];
  for (let next = sides; next < colours.length; next += sides) {
    const shows = colours[next] & SHOWN;
    if (shows === (colours[next - sides] & SHOWN)) continue;
    const first = shows ? next : next - sides;
    for (let corner = first + 1; corner + 1 < first + sides; corner++)
      triangles.push(first, shows ? corner + 1 : corner, shows ? corner : corner + 1);
  }
  return Uint32Array.from(triangles);
}

/**
 * Sweeps the sections along a cubic Hermite curve, and gives the place after their vertices. A section is a circle
 * whose halves have been drawn apart. `circle` holds the cosine and sine of each side.
 */
function sweep(
  { points, tangents, sides }: Guides,
  sections: number[],
  circle: Float64Array,
  radius: number,
  { positions, normals }: Surface,
  filled: number,
): number {
  const last = points.length - 1;
  for (let section = 0; section < sections.length; section += SECTION_STRIDE) {
    const along = Math.max(0, Math.min(last, sections[section]));
    const from = Math.floor(along);
    const to = Math.min(last, from + 1);
    const start = points[from];
    const end = points[to];
    const leaving = tangents[from];
    const arriving = tangents[to];
    const share = along - from;
    const rest = 1 - share;
    // The cubic's weights. Past either end of the run, it goes straight on.
    const onEnd = share * share * (3 - 2 * share);
    const onLeaving = share * rest * rest + sections[section] - along;
    const onArriving = -share * share * rest;
    const x = start[0] + (end[0] - start[0]) * onEnd + leaving[0] * onLeaving + arriving[0] * onArriving;
    const y = start[1] + (end[1] - start[1]) * onEnd + leaving[1] * onLeaving + arriving[1] * onArriving;
    const z = start[2] + (end[2] - start[2]) * onEnd + leaving[2] * onLeaving + arriving[2] * onArriving;
    // Their derivatives.
    const byEnd = 6 * share * rest;
    const byLeaving = rest * (1 - 3 * share);
    const byArriving = share * (3 * share - 2);
    let aheadX = (end[0] - start[0]) * byEnd + leaving[0] * byLeaving + arriving[0] * byArriving;
    let aheadY = (end[1] - start[1]) * byEnd + leaving[1] * byLeaving + arriving[1] * byArriving;
    let aheadZ = (end[2] - start[2]) * byEnd + leaving[2] * byLeaving + arriving[2] * byArriving;
    const perSpeed = 1 / (Math.sqrt(aheadX * aheadX + aheadY * aheadY + aheadZ * aheadZ) || 1);
    aheadX *= perSpeed;
    aheadY *= perSpeed;
    aheadZ *= perSpeed;
    const roughX = sides[from][0] * rest + sides[to][0] * share;
    const roughY = sides[from][1] * rest + sides[to][1] * share;
    const roughZ = sides[from][2] * rest + sides[to][2] * share;
    let upX = aheadY * roughZ - aheadZ * roughY;
    let upY = aheadZ * roughX - aheadX * roughZ;
    let upZ = aheadX * roughY - aheadY * roughX;
    const perLength = 1 / (Math.sqrt(upX * upX + upY * upY + upZ * upZ) || 1);
    upX *= perLength;
    upY *= perLength;
    upZ *= perLength;
    const sideX = upY * aheadZ - upZ * aheadY;
    const sideY = upZ * aheadX - upX * aheadZ;
    const sideZ = upX * aheadY - upY * aheadX;
    const thickness = radius * sections[section + 2];
    const apart = radius * sections[section + 1] - thickness;
    const facing = sections[section + 3];
    for (let side = 0; side < circle.length; side += 2, filled += 3) {
      const cosine = circle[side];
      const sine = circle[side + 1];
      const outX = sideX * cosine + upX * sine;
      const outY = sideY * cosine + upY * sine;
      const outZ = sideZ * cosine + upZ * sine;
      const shift = cosine > 0 ? apart : -apart;
      positions[filled] = x + outX * thickness + sideX * shift;
      positions[filled + 1] = y + outY * thickness + sideY * shift;
      positions[filled + 2] = z + outZ * thickness + sideZ * shift;
      normals[filled] = facing === 0 ? outX : facing * aheadX;
      normals[filled + 1] = facing === 0 ? outY : facing * aheadY;
      normals[filled + 2] = facing === 0 ? outZ : facing * aheadZ;
    }
  }
  return filled;
}

/** One closed surface along each run. */
export function linkRibbons(runs: readonly Run[], { segments, sides }: Fineness): MeshLinks {
  const lists = runs.map((run) => listSections(run, segments));
  const count = (sides * lists.reduce((sum, { length }) => sum + length, 0)) / SECTION_STRIDE;
  const members = new Uint32Array(count);
  const triangles = new Uint32Array(6 * count);
  let [vertex, filled] = [0, 0];
  for (const [run, sections] of lists.entries()) {
    const { atoms } = runs[run];
    for (let at = 0; at < sections.length; at += SECTION_STRIDE, vertex += sides) {
      const atom = atoms[Math.round(sections[at])];
      for (let side = 0; side < sides; side++) members[vertex + side] = atom;
      // Two sections that face different ways lie in one place, and make a sharp edge.
      const next = at + SECTION_STRIDE;
      if (next < sections.length && sections[at + 3] === sections[next + 3])
        filled = joinSections(triangles, filled, vertex, sides);
    }
  }
  const circle = Float64Array.from({ length: 2 * sides }, (_, at) =>
    (at % 2 ? Math.sin : Math.cos)((2 * Math.PI * ((at >> 1) + 0.5)) / sides - Math.PI / 2),
  );
  return {
    members,
    triangles: triangles.slice(0, filled),
    lids: (colours) => lidsOf(colours, sides),
    surface(positions, radius) {
      const surface = { positions: new Float32Array(3 * count), normals: new Float32Array(3 * count) };
      runs.reduce(
        (at, run, place) => sweep(findGuides(run, positions), lists[place], circle, radius, surface, at),
        0,
      );
      return surface;
    },
  };
}
