import type { ViewCamera } from '#shared/projection/camera';

/** Cameras change at 20 Hz. */
export const INTERVAL = 50;

export interface Workload {
  rooms: number;
  /** In each room. */
  viewers: number;
  movers: number;
  /** Only one viewer in this many decodes the cameras, so that the load's core is not the limit. */
  sampling?: number;
}

/** Starts a server, and gives the address of each room. */
export type Serve = (workload: Workload, equalRates: boolean) => Promise<string[]>;

export interface Participant {
  id: unknown;
  move(camera: ViewCamera): void;
  /** Calls `seen` with that viewer's newest pan whenever something arrives. */
  watch(id: unknown, seen: (pan: number | undefined) => void): void;
  /** Ballroom alone has these. */
  present?(): Promise<void>;
  follow?(id: unknown): void;
  shownPan?(id: unknown): number | undefined;
}

/** Resolves once the viewer has the room's state. */
export type Join = (address: string, isMover: boolean, decodes?: boolean) => Promise<Participant>;

/** Each has a `-server.ts` and a `-client.ts`. */
export const MODULES = {
  Ballroom: './ballroom',
  Colyseus: './peers/colyseus',
  'Socket.IO': './peers/socket-io',
};

export type Contender = keyof typeof MODULES;
