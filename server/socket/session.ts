import type { Duplex } from 'node:stream';
import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import {
  type ClientMessage,
  clientMessageSchema,
  type Hello,
  PROTOCOL_VERSION,
  versionSchema,
} from '#shared/protocol/messages';
import { decodeMotion } from '#shared/protocol/motion';
import { isEditor, type Role } from '#shared/room/document';
import type { ServerContext } from '../rooms/context.ts';
import { packet } from '../rooms/peer.ts';
import type { Guest } from '../rooms/room.ts';
import type { Seat } from '../rooms/seat.ts';
import { viewerId } from '../rooms/secrets.ts';
import { Wire } from './wire.ts';

/** After this many bad messages the socket is dropped. */
const MOST_MISTAKES = 20;
const BYTES_A_COST = 4096;
/** A profile is told to the whole room, and a view link's edits are single taps. */
const PROFILE_COST = 20;
const VIEWER_EDIT_COST = 100;

export function decodeMessage(bytes: Buffer): ClientMessage {
  let input: { type?: unknown; version?: unknown } | null;
  try {
    input = JSON.parse(bytes.toString());
  } catch {
    throw new BallroomError('invalid', 'The message is not JSON.');
  }
  if (input?.type === 'hello' && !v.is(versionSchema, input.version)) {
    const remedy = 'Reload the page, or use the same version of Ballroom on both sides.';
    throw new BallroomError('version', `This server speaks protocol ${PROTOCOL_VERSION}. ${remedy}`);
  }
  return parseInput(clientMessageSchema, input, 'message');
}

/** One socket, from its hello to its close. */
export class Session extends Wire implements Guest {
  role: Role = 'view';
  generation = 0;
  viewer = '';
  client = '';
  readonly #context: ServerContext;
  #seat: Seat | undefined;
  #mistakes = 0;

  constructor(socket: WebSocket, stream: Duplex, context: ServerContext) {
    super(socket, stream, context);
    this.#context = context;
  }

  get isSeated(): boolean {
    return this.#seat !== undefined;
  }

  receive(bytes: Buffer, binary: boolean): void {
    if (!this.open) return;
    this.charge(1 + bytes.length / BYTES_A_COST);
    try {
      if (binary) this.#seated().move(decodeMotion(bytes));
      else this.#handle(decodeMessage(bytes), bytes.length);
    } catch (error) {
      this.#refuse(error);
    }
  }

  enter(role: Role, generation: number, takeSeat: () => Seat): void {
    if (!this.open) return;
    this.role = role;
    this.generation = generation;
    this.#seat = takeSeat();
    this.startBeating();
  }

  protected left(): void {
    this.#seat?.leave();
  }

  protected resync(): void {
    this.#seat?.resync();
  }

  #seated(): Seat {
    if (!this.#seat) throw new BallroomError('unauthorised', 'Send a hello, and wait for the welcome.');
    return this.#seat;
  }

  #handle(message: ClientMessage, bytes: number): void {
    if (message.type === 'hello') {
      if (this.client) throw new BallroomError('invalid', 'This socket has already said hello.');
      this.#join(message).catch((error) => this.#refuse(error));
      return;
    }
    const seat = this.#seated();
    if (message.type === 'beat') this.heardBeat();
    else if (message.type === 'profile') {
      this.charge(PROFILE_COST);
      seat.setProfile(message.profile);
    } else if (!this.#context.closing.aborted) {
      if (!isEditor(this.role)) this.charge(VIEWER_EDIT_COST);
      seat.edit(message, bytes);
    }
  }

  async #join(hello: Hello): Promise<void> {
    this.client = hello.client;
    this.viewer = viewerId(hello.room, hello.identity);
    const { rooms } = this.#context;
    // Knowing a room's id is not enough to make the server load it.
    await rooms.linkOf(hello.room, hello.secret);
    await (await rooms.open(hello.room)).join(hello, this);
    this.services.log.debug({ room: hello.room, viewer: this.viewer, role: this.role }, 'joined');
  }

  #refuse(cause: unknown): void {
    const isKnown = cause instanceof BallroomError;
    const error = isKnown ? cause : new BallroomError('internal', 'The server failed on this message.');
    if (!isKnown) this.services.log.error({ err: cause }, 'message failed');
    if (this.#seat && ++this.#mistakes < MOST_MISTAKES)
      this.send(packet({ type: 'error', ...error.toJSON() }));
    else {
      this.services.log.info({ code: error.code }, 'socket refused');
      this.end(error);
    }
  }
}
