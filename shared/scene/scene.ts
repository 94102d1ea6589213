import type { ChunkedFrame, ColumnSummary, Dataset } from '../data/dataset.ts';
import type { BallId, Cell } from '../data/frame.ts';
import type { DraftSelection } from '../loading/selections.ts';
import type { Box, ObjectTransform, Vector, ViewCamera, Viewport } from '../projection/camera.ts';
import type { BallSet, FoundBalls } from '../query/ball-set.ts';
import type { QueryScope } from '../query/evaluate.ts';
import type { BallHit, DrawScene } from '../raster/drawable.ts';
import type { RoomDocument } from '../room/document.ts';
import type { Located } from '../room/geometry.ts';
import type { BallRef, Selection } from '../room/records.ts';
import type { FullPart } from '../shapes/parts.ts';
import type { Calibration } from '../style/calibration.ts';
import type { FullStyle } from '../style/defaults.ts';
import type { Legend } from '../style/legend.ts';
import type { Periodicity } from '../style/periodicity.ts';

export interface SceneInput {
  /** As this viewer sees it: with their private changes, drag previews and imports under way laid on top. */
  document: RoomDocument;
  /** The newest data of live layers, which stands in for their manifests. */
  live?: ReadonlyMap<string, Dataset>;
  draft?: DraftSelection | null;
  /** Loads no more than each layer's first level, so that detail does not compete with a first picture. */
  sampleOnly?: boolean;
  theme: 'light' | 'dark';
  /** Server time, for spin and playback. */
  now: number;
}

export type { DraftSelection, Legend };

/** Text at a place in the world: an axis title, a tick's value or a part's label. */
export interface Label {
  text: string;
  place: Vector;
  kind: 'axis' | 'tick' | 'part';
}

export interface SceneLayer {
  id: string;
  dataset: Dataset;
  /** The frame on show, which lags the wanted one while that loads. */
  frame: ChunkedFrame;
  frameIndex: number;
  /** Whether it is too large to hold, and loads its detail where the camera is. */
  followsCamera: boolean;
  transform: ObjectTransform;
  /** As it is drawn, which aligning turns. */
  cell?: Cell;
  /** In the file's coordinates: holds the balls as they are drawn, in every copy, less stray outliers. */
  core: Box;
  periodicity: Periodicity;
  /** Why the balls are not moved or copied as the style asks. */
  placingProblem?: string;
  /** The layer's style with every default filled in. */
  style: FullStyle;
  /** Every name that a style or search can use: the axes, the file's columns and `speed`. */
  fields: ColumnSummary[];
  /** What is drawn, whether the style lists parts or they follow from its other fields. */
  parts: FullPart[];
  /** Why a query picks nothing or hides nothing here, by its text. */
  queryErrors: ReadonlyMap<string, string>;
  calibration: Calibration;
  /** None while the layer is hidden. */
  legends: Legend[];
}

export interface BallPlace extends Located {
  /** In the frame on show. */
  index: number;
}

export interface BallDetails extends BallPlace {
  ball: BallRef;
  fields: [name: string, value: BallId][];
}

/** Turns a document and its blobs into what is drawn, for the page and the server alike. */
export interface Scene {
  /** Cheap when nothing changed, so it can be called for every picture. Starts loading what is missing. */
  update(input: SceneInput): void;
  /** Says where the picture is taken from, until the next call. A layer that is too large to hold loads its detail there. */
  lookFrom(camera: ViewCamera, viewport: Viewport, pixelRatio?: number): void;
  /** What has arrived so far. The same object until something changes. */
  readonly drawable: DrawScene;
  /** Layers whose first data has arrived, oldest first. */
  readonly layers: readonly SceneLayer[];
  readonly labels: readonly Label[];
  /** `wanted` is below `total` when the memory budget holds no more, or the camera needs no more. */
  readonly progress: { loaded: number; wanted: number; total: number };
  /** Why a layer, or a part of it, cannot be drawn, by layer. */
  readonly errors: ReadonlyMap<string, string>;
  /** Of the longest layer. */
  readonly frameCount: number;
  /** The room's frame that is really on show, which lags the clock's while that loads. */
  readonly shownFrame: number;
  /** Whether the passing of time alone changes the picture. */
  readonly animated: boolean;
  /** Calls back when data has arrived. Returns the way to stop listening. */
  onChange(listener: () => void): () => void;
  /** Resolves when everything that the last update asked for has arrived or failed. */
  settled(): Promise<void>;
  /** Tries failed loads again now, as when the connection returns. They are also retried on a timer. */
  retry(): void;
  /** A camera on all the data or on `only` one layer, less stray outliers: with the angles of `from`, or the default for the data. */
  fit(viewport: Viewport, from?: ViewCamera, only?: string): ViewCamera;
  describe(hit: BallHit): Promise<BallDetails>;
  /** A ball as it is in any frame, or null when that frame lacks it. It reads all the frame's ids. */
  describeIn(ball: BallRef, frame: number): Promise<Pick<BallDetails, 'position' | 'fields'> | null>;
  /** The automatic range of a field, as colours and sizes use it. */
  range(layer: string, field: string): Promise<readonly [number, number]>;
  /** Where a ball is now. Undefined while its id is being looked up, which ends in `onChange`. */
  locate(ball: BallRef, measured?: boolean): BallPlace | 'absent' | undefined;
  /** The shown balls that lie within an outline of x, y pixel pairs from the top left. */
  lasso(
    layer: string,
    outline: readonly number[],
    camera: ViewCamera,
    viewport: Viewport,
  ): Promise<FoundBalls>;
  /** The balls that a query matches, shown or not. Bare text is looked for in `column`, or with null in any. */
  search(
    layer: string,
    column: string | null,
    query: string,
    options?: Pick<QueryScope, 'selected' | 'signal'>,
  ): Promise<FoundBalls>;
  /** A layer's frame on show, with the scene's own cache, for questions that are answered elsewhere. */
  scope(layer: string): QueryScope;
  /** The balls of a selection. Those of a query are its matches in the frame on show. */
  selected(selection: Pick<Selection, 'layer' | 'ids' | 'query'>): BallSet;
  /** The balls that are in a part on show, and that no filter, cut or selection hides, loaded or not. */
  shown(layer: string): Promise<FoundBalls>;
  /** The balls that are drawn within a box. Undefined where all are drawn at the file's coordinates, which then tell. */
  drawnWithin(layer: string, box: Box): (() => Promise<FoundBalls>) | undefined;
  /** Says which balls a hash names, which spares reading back what this viewer has just stored. */
  noteStored(hash: string, balls: BallSet): void;
  /** The given balls with all their fields, in pieces of a CSV file that is safe to open in a spreadsheet. */
  exportCsv(layer: string, balls: BallSet): AsyncIterable<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}
