import type { FrameSummary } from '../data/dataset.ts';
import { mapClasses } from '../data/map-classes.ts';
import { inAll, inAny, type Marks, maskOf } from '../style/ball-marks.ts';
import type { Calibration } from '../style/calibration.ts';
import { colourLegend, type LegendContent, sizeLegend } from '../style/legend.ts';
import type { Painter } from '../style/painters.ts';
import type { Filter } from '../style/style.ts';
import type { DrawnPart } from './drawings.ts';
import type { Membership } from './membership.ts';

export interface LegendPlan {
  key: string;
  content: LegendContent;
  /** Counts a chunk's drawn balls in each class. Absent where the frame's own counts hold. */
  tally?: { painter: Painter; length: number };
  /** Those that it is the legend of. */
  parts: readonly DrawnPart[];
}

function countCodes(codes: ArrayLike<number>, mask: Uint8Array, counts: Uint32Array): Uint32Array {
  for (let ball = 0; ball < mask.length; ball++) counts[codes[ball]] += mask[ball];
  return counts;
}

function createTally(column: string, labels: string[], marks: Marks): LegendPlan['tally'] {
  const places = new Map(labels.map((label, place) => [label, place]));
  const placeOf = (label: string): number => places.get(label) ?? labels.length;
  const paint: Painter['paint'] = ([classes, marked], counts) => {
    const mask = maskOf(marked);
    if (classes.kind === 'text') {
      const byCode = countCodes(classes.values, mask, new Uint32Array(classes.labels.length));
      for (const [code, label] of classes.labels.entries()) counts[placeOf(label)] += byCode[code];
    } else {
      const codes = new Uint32Array(mask.length);
      mapClasses(classes, codes, placeOf);
      countCodes(codes, mask, counts);
    }
  };
  const painter = { key: `tally:${JSON.stringify(labels)}`, fields: [column, marks], paint };
  return { painter, length: labels.length + 1 };
}

/** Parts whose colours or sizes mean the same share a legend. */
export function planLegends(
  parts: readonly DrawnPart[],
  filters: readonly Filter[],
  membership: Membership,
  calibration: Calibration,
  frame: FrameSummary,
): LegendPlan[] {
  const groups = new Map<string, { content: LegendContent; parts: DrawnPart[] }>();
  const contents = [
    ...parts.map(
      (part) => [part, colourLegend(part.colour, part.colourRange, filters, calibration, frame)] as const,
    ),
    ...parts.map((part) => [part, sizeLegend(part.size, part.sizeRange)] as const),
  ];
  for (const [part, content] of contents) {
    if (!content) continue;
    const meaning = JSON.stringify(content.kind === 'classes' ? content.column : content);
    groups.set(meaning, { content, parts: [...(groups.get(meaning)?.parts ?? []), part] });
  }
  return [...groups.values()].map(({ content, parts: own }, place, all): LegendPlan => {
    const alike = all.filter(
      ({ content: other }) => other.kind === content.kind && other.title === content.title,
    );
    const title =
      alike.length > 1 ? `${content.title} (${own.map(({ name }) => name).join(', ')})` : content.title;
    const plan = {
      key: `${content.kind}/${alike.length > 1 ? place : ''}/${content.title}`,
      content: { ...content, title },
      parts: own,
    };
    if (content.kind !== 'classes') return plan;
    // A class that the legend itself hides keeps its count, to show what a click brings back.
    const marks = inAll(
      inAny(...own.map((part) => part.marks)),
      membership.passing((filter) => filter.by === 'class' && filter.column === content.column),
    );
    const labels = content.classes.map(({ label }) => label);
    return { ...plan, tally: marks && createTally(content.column, labels, marks) };
  });
}

/** A legend of the balls that are drawn, given each chunk's tally. There is none once it has no class left. */
export function countLegend(
  { content, tally, parts }: LegendPlan,
  tallies: readonly (Uint32Array | undefined)[],
): LegendContent | undefined {
  if (content.kind !== 'classes' || !tally) return content;
  const classes = content.classes
    .map((entry, place) => ({
      ...entry,
      count: tallies.reduce((sum, counts) => sum + (counts?.[place] ?? 0), 0),
    }))
    .filter(({ count, hidden }) => count > 0 || hidden);
  const members = parts.map(({ given }) => ({
    ids: given.ids ?? undefined,
    query: given.query ?? undefined,
  }));
  const tallied = { classes: content.classes, parts: members };
  return classes.length > 0 ? { ...content, classes, tallied } : undefined;
}
