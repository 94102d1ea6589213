/** The atom that stands for a residue, and the farthest in ångströms that the next residue's can be. */
export const TRACE_REACH: ReadonlyMap<string, number> = new Map([
  ['CA', 4.4],
  ['P', 8],
  // Martini's backbone bead.
  ['BB', 5],
]);

export const STICKS_PER_SPAN = 8;
