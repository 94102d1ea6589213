import { COIL, HELIX, NUCLEIC, type Run, STRAND } from './runs.ts';

/** Half the width and half the thickness of each form, in radii of a coil. */
const SIZES = {
  [COIL]: [1, 1],
  [HELIX]: [3.7, 0.8],
  [STRAND]: [3.3, 0.95],
  [NUCLEIC]: [3.2, 1.7],
};
const ARROW_WIDTH = 5.8;
/** Of the segments that a helix has. The others bend less. */
const SEGMENT_SHARES = { [COIL]: 0.85, [HELIX]: 1, [STRAND]: 0.6, [NUCLEIC]: 0.85 };

/**
 * A cross-section is its place along the run, counted in residues, half its width and thickness, and which way its
 * surface faces: 0 outwards, or ±1 along the curve, as on an end or the back of an arrowhead.
 */
export const SECTION_STRIDE = 4;

/** The cross-sections of a run, end to end. A helix has `segments` of them to a residue. */
export function listSections({ forms }: Run, segments: number): number[] {
  const sections: number[] = [];
  const last = forms.length - 1;
  // A lone residue has no other length.
  const overhang = last === 0 ? 0.2 : 0.05;
  let [width, thickness] = [0, 0];

  /** A sudden change of size, whose face is lit as one flat surface. */
  function step(along: number, toWidth: number, toThickness: number): void {
    const facing = toWidth > width ? -1 : 1;
    sections.push(along, width, thickness, facing, along, toWidth, toThickness, facing);
    if (toWidth > 0) sections.push(along, toWidth, toThickness, 0);
    [width, thickness] = [toWidth, toThickness];
  }

  // A helix or strand of one residue has no direction to show.
  const formAt = (at: number): number =>
    forms[at] === NUCLEIC || forms[at] === forms[at - 1] || forms[at] === forms[at + 1] ? forms[at] : COIL;

  for (let at = 0; at <= last; at++) {
    const form = formAt(at);
    // A residue reaches half way to each neighbour, and a little past the run's end.
    const [start, end] = [at - (at > 0 ? 0.5 : overhang), at + (at < last ? 0.5 : overhang)];
    const [begins, ends] = [forms[at - 1] !== form, forms[at + 1] !== form];
    const isArrow = form === STRAND && ends;
    const full = SIZES[form];
    if (isArrow) step(start, ARROW_WIDTH, full[1]);
    else if (at === 0) step(start, ...((form === HELIX ? SIZES[COIL] : full) as [number, number]));
    const [fromWidth, fromThickness] = [width, thickness];
    [width, thickness] = ends && form !== NUCLEIC ? SIZES[COIL] : full;
    const count = Math.ceil(segments * SEGMENT_SHARES[form] * (end - start));
    for (let segment = 1; segment <= count; segment++) {
      const share = segment / count;
      const eased = isArrow || !(begins || ends) ? share : share * share * (3 - 2 * share);
      sections.push(
        start + (end - start) * share,
        fromWidth + (width - fromWidth) * eased,
        fromThickness + (thickness - fromThickness) * eased,
        0,
      );
    }
    if (at === last) step(end, 0, 0);
  }
  return sections;
}
