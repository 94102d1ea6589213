import { cellCorners } from '../chemistry/cell.ts';
import type { ChunkedFrame, ColumnSummary, FrameSummary } from '../data/dataset.ts';
import { type Description, isFlat } from '../data/description.ts';
import {
  findColumn,
  listFields,
  presentColumns,
  SPEED,
  VIRTUAL_SITE,
  velocityColumns,
} from '../data/fields.ts';
import { boxAround, boxCentre, boxSize } from '../projection/box.ts';
import type { UpAxis } from '../projection/camera.ts';
import type { Calibration } from './calibration.ts';
import { compositionOf, SHORT_CHAINS } from './composition.ts';
import { isCrystal, type Periodicity } from './periodicity.ts';
import type { Colour, Size, Style } from './style.ts';

/** A style with every default filled in, but for its parts and charts. */
export type FullStyle = {
  [Name in Exclude<keyof Style, keyof Periodicity | 'elements' | 'parts' | 'charts'>]-?: Name extends 'cut'
    ? Exclude<Style[Name], undefined>
    : NonNullable<Style[Name]>;
};

/** What a room takes from its first layer's kind of data. */
export const ROOM_DEFAULTS: Record<
  Description['kind'] | 'flat',
  { up: UpAxis; shading: 'occlusion' | 'edges' | 'plain'; depthCue: number }
> = {
  molecule: { up: 'y', shading: 'occlusion', depthCue: 0.45 },
  particles: { up: 'z', shading: 'occlusion', depthCue: 0.35 },
  scan: { up: 'z', shading: 'edges', depthCue: 0.15 },
  table: { up: 'z', shading: 'occlusion', depthCue: 0.2 },
  flat: { up: 'z', shading: 'plain', depthCue: 0 },
};

const PLAIN_COLOUR: Colour = { by: 'fixed', colour: '#5b9bea' };
/** A molecule of more atoms starts as a cartoon, or space-filling. */
const MOST_BALL_AND_STICK = 800;
/** A cartoon shows only once every atom has arrived. */
const MOST_IN_CARTOON = 2_000_000;
const MOST_DEFAULT_CLASSES = 100;

/** The columns that hold the file's own colours: one of text, or red, green and blue. */
export function fileColourColumns(frame: FrameSummary, { roles }: Description): string[] | undefined {
  return (
    presentColumns(frame, [roles.hexColour]) ?? presentColumns(frame, [roles.red, roles.green, roles.blue])
  );
}

export function fileSizeColumn(frame: FrameSummary, { roles }: Description): ColumnSummary | undefined {
  return findColumn(frame, roles.radius) ?? findColumn(frame, roles.diameter);
}

/** Scanners without a camera fill their colour fields with zeros, or with white. */
export function hasFileColours(frame: FrameSummary, description: Description): boolean {
  const columns = fileColourColumns(frame, description)?.map((name) => findColumn(frame, name)?.range);
  const isAll = (value: number): boolean | undefined =>
    columns?.every((range) => range?.min === value && range.max === value);
  return columns !== undefined && !isAll(0) && !isAll(description.colourMax ?? 255);
}

function makesLegend({ classes }: ColumnSummary, count: number): boolean {
  return (
    classes !== undefined && classes.length > 1 && classes.length <= Math.min(MOST_DEFAULT_CLASSES, count / 2)
  );
}

export function defaultColour(description: Description, frame: FrameSummary): Colour {
  const { kind, roles, axes } = description;
  const hasElements = findColumn(frame, roles.element) !== undefined;
  if (kind === 'molecule' && hasElements) return { by: 'element' };
  if (hasFileColours(frame, description)) return { by: 'file' };
  if (kind === 'scan') return { by: 'value', column: axes[2], map: 'turbo' };
  if (hasElements) return { by: 'element' };
  const category = findColumn(frame, roles.category);
  if (category) return { by: 'class', column: category.name };
  if (kind === 'table') {
    const classes = frame.columns.find(
      (column) => column.kind === 'text' && makesLegend(column, frame.count),
    );
    if (classes) return { by: 'class', column: classes.name };
    const column = isFlat(description)
      ? frame.columns.find(({ name, kind }) => kind === 'number' && name !== roles.id)?.name
      : axes[2];
    return column === undefined ? PLAIN_COLOUR : { by: 'value', column };
  }
  return velocityColumns(frame, description) ? { by: 'value', column: SPEED } : PLAIN_COLOUR;
}

function defaultSize({ description, radius }: Calibration, frame: FrameSummary): Size {
  if (description.kind === 'molecule' && findColumn(frame, description.roles.element))
    return { by: 'element' };
  const sizes = fileSizeColumn(frame, description)?.range;
  return sizes && sizes.max > 0 ? { by: 'file' } : { by: 'fixed', radius };
}

function classLabels(frame: FrameSummary, name: string | undefined): string[] {
  return findColumn(frame, name)?.classes?.map(({ label }) => label) ?? [];
}

/** A model that has one atom for each residue, which only a trace makes sense of. */
export function isTraceOnly({ frame, description }: Calibration): boolean {
  const names = classLabels(frame, description.roles.atomName);
  return frame.count > 3 && names.includes('CA') && names.every((name) => name === 'CA' || name === 'P');
}

function isBallAndStick(calibration: Calibration): boolean {
  const { frame, description, chemistry } = calibration;
  if (!chemistry) return false;
  const { findElement, HALOGENS } = chemistry;
  const elements = classLabels(frame, description.roles.element).map(findElement);
  const nonMetals = elements.flatMap((element) => (element && !element.metal ? element.symbol : []));
  // The bonds of a salt or a metal say little, and would hide the cell's edges.
  if (isCrystal(calibration)) return nonMetals.some((symbol) => !HALOGENS.has(symbol.toUpperCase()));
  return frame.count <= MOST_BALL_AND_STICK && nonMetals.length > 0;
}

function startsAsChains(calibration: Calibration): boolean {
  const { frame, description } = calibration;
  const names = classLabels(frame, description.roles.atomName);
  return (
    frame.count <= MOST_IN_CARTOON &&
    compositionOf(frame, calibration).polymer >= (isBallAndStick(calibration) ? SHORT_CHAINS : 1) &&
    (names.includes('CA') || names.includes('P'))
  );
}

/** A simulation's box holds its atoms. A crystal's cell lies anywhere beside a protein, and would only distract. */
function fillsCell({ frame: { cell, core } }: Calibration): boolean {
  if (!cell) return false;
  const box = boxAround(cellCorners(cell));
  const filled = boxSize(box).filter((side, axis) => {
    const [share, shift] = [
      boxSize(core)[axis] / side,
      (boxCentre(core)[axis] - boxCentre(box)[axis]) / side,
    ];
    return share > 0.65 && share < 1.4 && Math.abs(shift) < 0.15;
  });
  // A slab has vacuum along one axis.
  return filled.length >= 2;
}

export function hasResidues(frame: FrameSummary, { roles }: Description): boolean {
  return presentColumns(frame, [roles.atomName, roles.residueName, roles.residueNumber]) !== undefined;
}

function hasColumns(choice: Colour | Size, description: Description, frame: FrameSummary): boolean {
  if (choice.by === 'element') return findColumn(frame, description.roles.element) !== undefined;
  if (choice.by === 'structure' || choice.by === 'sequence') return hasResidues(frame, description);
  return !('column' in choice) || listFields(frame, description).some(({ name }) => name === choice.column);
}

/** The first of some colourings that a frame has the columns for. */
export function possibleColour(
  choices: (Colour | null | undefined)[],
  description: Description,
  frame: FrameSummary,
): Colour | undefined {
  const colour = choices.find((choice): choice is Colour =>
    choice?.by === 'file'
      ? fileColourColumns(frame, description) !== undefined
      : !!choice && hasColumns(choice, description, frame),
  );
  return colour?.by === 'value' ? { ...colour, map: colour.map ?? 'viridis' } : colour;
}

/** The first of some sizings that a frame has the columns for. */
export function possibleSize(
  choices: (Size | null | undefined)[],
  description: Description,
  frame: FrameSummary,
): Size | undefined {
  return choices.find((choice): choice is Size =>
    choice?.by === 'file'
      ? fileSizeColumn(frame, description) !== undefined
      : !!choice && hasColumns(choice, description, frame),
  );
}

/** Virtual sites sit inside their molecules, and would look like atoms. */
export function defaultFilters(frame: FrameSummary): FullStyle['filters'] {
  return findColumn(frame, VIRTUAL_SITE) ? [{ by: 'class', column: VIRTUAL_SITE, hidden: ['yes'] }] : [];
}

/** Fills in the defaults, which also stand in for choices that this frame lacks the columns for. */
export function resolveStyle(style: Style, calibration: Calibration, frame: ChunkedFrame): FullStyle {
  const { description } = calibration;
  const { kind } = description;
  const frames = [calibration.frame, frame];
  const colours = [style.colour, ...frames.map((each) => defaultColour(description, each))];
  const sizes = [style.size, ...frames.map((each) => defaultSize(calibration, each))];
  const colour = possibleColour(colours, description, frame);
  const size = possibleSize(sizes, description, frame);
  // A style that speaks of bonds or of the balls' sizes wants to see the atoms.
  const mayTrace = kind === 'molecule' && (style.bonds ?? style.size ?? null) === null;
  const backbone = style.backbone ?? (isTraceOnly(calibration) || (mayTrace && startsAsChains(calibration)));
  const bonds =
    style.bonds ??
    (kind === 'molecule' ? isBallAndStick(calibration) && !backbone : frames.some((each) => each.bonds));
  return {
    hidden: style.hidden ?? false,
    colour: colour ?? PLAIN_COLOUR,
    size: size ?? { by: 'fixed', radius: calibration.radius },
    scale: style.scale ?? 1,
    opacity: style.opacity ?? 1,
    filters: style.filters ?? defaultFilters(frame),
    cut: style.cut ?? null,
    bonds,
    backbone,
    cell: style.cell ?? (kind === 'molecule' ? fillsCell(calibration) || isCrystal(calibration) : true),
    axes: style.axes ?? kind === 'table',
    sorted: style.sorted ?? false,
    smooth: style.smooth ?? false,
    trails: style.trails ?? 0,
  };
}
