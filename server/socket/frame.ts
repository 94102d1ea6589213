import * as ws from 'ws';
import type { Packet } from '../rooms/peer.ts';

/** `ws` exports its framing, but its types leave it out. */
const { Sender } = ws as typeof ws & {
  Sender: { frame(payload: Buffer, options: { fin: boolean; opcode: number }): Buffer[] };
};

const TEXT = 1;
const BINARY = 2;

export function frame({ bytes, binary }: Packet): Buffer {
  return Buffer.concat(Sender.frame(bytes, { fin: true, opcode: binary ? BINARY : TEXT }));
}
