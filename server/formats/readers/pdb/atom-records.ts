import type { Frame } from '#shared/data/frame';
import type { Lines } from '../../text/lines.ts';
import type { Numbering } from './numbering.ts';

/** The ATOM and HETATM records of one model, in one dialect. */
export interface AtomRecords {
  readonly count: number;
  /** Tells what the serials of CONECT records mean. */
  readonly serials: Numbering;
  /** Adds the current line. If it is no whole atom, it becomes a row without a place, and the cause is returned. */
  add(): string | undefined;
  /** Adds a row without a place, which is counted as skipped. */
  skip(): void;
  /** Whether the current line, which has no line end, stops sooner than a whole one would. */
  isCutShort(): boolean;
  finish(): Frame;
}

export type Dialect = (lines: Lines) => AtomRecords;
