import type { BallroomError } from '#shared/protocol/errors';
import type { ServerMessage } from '#shared/protocol/messages';
import type { Sender } from './commit.ts';

/** A message, encoded once for all who get it. */
export interface Packet {
  bytes: Buffer;
  binary: boolean;
  /** With its WebSocket header, added by the first socket that sends it. */
  framed?: Buffer;
}

/** One socket in a room. */
export interface Peer extends Sender {
  send(packet: Packet): void;
  /** Sends one text message, without copying the pieces that it is made of. */
  sendPieces(pieces: readonly Buffer[]): void;
  /** Sends passing news, unless the reader is behind. One that has missed any gets the whole picture later. */
  offer(packet: Packet): void;
  /** Tells the reason and disconnects. */
  end(reason: BallroomError): void;
}

export function textPacket(text: string): Packet {
  return { bytes: Buffer.from(text), binary: false };
}

export function packet(message: ServerMessage): Packet {
  return textPacket(JSON.stringify(message));
}
