import { parseServerLink, type RoomLink } from '../protocol/link.ts';
import { createRoom as createEmptyRoom } from '../sync/api.ts';
import { type ConnectOptions, connect } from '../sync/connect.ts';
import { Room } from './room.ts';

export type { Distribution } from '../charts/distribution.ts';
export type { Makeup } from '../charts/makeup.ts';
export type { Profile } from '../charts/section.ts';
export type { Series } from '../charts/series.ts';
export type { BallId, Cell } from '../data/frame.ts';
export type { Vector, ViewCamera } from '../projection/camera.ts';
export { BallroomError, type ErrorCode } from '../protocol/errors.ts';
export type { ImportResult } from '../protocol/imports.ts';
export type { BallsAnswer } from '../protocol/queries.ts';
export type { Change, RoomDocument } from '../room/document.ts';
export type { Chart, Quantity } from '../style/charts.ts';
export type { Style } from '../style/style.ts';
export type { UploadProgress, UploadSource } from '../sync/upload.ts';
export type { Balls } from './balls.ts';
export type { Placement, RoomLayer } from './layer.ts';
export type { RowOptions, SelectionEvent, SelectOptions, SeriesOptions } from './queries.ts';
export type { NoteInput, Room, ViewInput } from './room.ts';

/** With a `name` the script shows among the viewers, who can follow it. */
export type JoinOptions = Pick<ConnectOptions, 'name' | 'colour' | 'WebSocket'>;

/** Joins the room of an owner, edit or view link. Fails at once if it cannot; later it reconnects by itself. */
export async function joinRoom(link: string | RoomLink, options: JoinOptions = {}): Promise<Room> {
  const client = connect(link, {
    ...options,
    name: options.name ?? 'Script',
    unseen: !options.name,
    failFast: true,
  });
  await client.ready;
  return new Room(client);
}

/** Makes a room with the server's own link, and joins it as its owner. */
export async function createRoom(serverLink: string, roomName: string, options?: JoinOptions): Promise<Room> {
  const server = parseServerLink(serverLink);
  const { id, secrets } = await createEmptyRoom(server, { name: roomName });
  return joinRoom({ base: server.base, room: id, secret: secrets.owner }, options);
}
