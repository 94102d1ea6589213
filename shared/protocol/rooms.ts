import { ROLES, type Role } from '../room/document.ts';

/** What a link's holder may know: the secrets of their own role and the weaker ones, and the pictures' token. */
export type RoomSecrets = Partial<Record<Role, string>> & { view: string; pictures: string };

export type LinkName = keyof RoomSecrets;

/** From the strongest to the weakest. Each link's holders are told those after it. */
export const LINK_NAMES: readonly LinkName[] = [...ROLES, 'pictures'];

export interface RoomInfo {
  id: string;
  name: string;
  role: Role;
  secrets: RoomSecrets;
  /** An address that other people can reach, where the server knows one. */
  publicBase: string | null;
}

export interface RoomListing {
  id: string;
  name: string;
  createdAt: number;
  updatedAt: number;
  /** Grows with every edit. */
  seq: number;
  secrets: Required<RoomSecrets>;
  /** The size of its blobs and its log, when asked for. */
  bytes?: number;
}
