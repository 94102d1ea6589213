import { BallroomError } from '#shared/protocol/errors';
import { EDIT_WINDOW, type EditMessage, type Profile } from '#shared/protocol/messages';
import type { Motion } from '#shared/protocol/motion';
import type { Role } from '#shared/room/document';
import type { Operation } from '#shared/room/revert';
import { storageFailure } from '../storage-failure.ts';
import { checkBlobs } from './check-blobs.ts';
import { parseOperation } from './commit.ts';
import type { Ledger } from './ledger.ts';
import type { NoticeBoard } from './notice-board.ts';
import { type Peer, packet, textPacket } from './peer.ts';
import type { Audience } from './presence/audience.ts';
import type { LocalMember } from './presence/member.ts';
import type { Relay } from './relay.ts';
import type { Services } from './services.ts';

/** A client that sends its window again, after a passing failure, may have two of them waiting. */
const MOST_WAITING = 3 * EDIT_WINDOW;
/** No answer and no comment is longer, so a longer edit is not worth the time that checking it would take. */
const SMALL_EDITS: Partial<Record<Role, { bytes: number; what: string }>> = {
  view: { bytes: 16 * 1024, what: 'only its own answer' },
  comment: { bytes: 64 * 1024, what: 'a few notes at a time' },
};

/** What a seat needs of its room. */
interface RoomParts {
  id: string;
  services: Services;
  ledger: Ledger;
  audience: Audience;
  board: NoticeBoard;
  relay: Relay | undefined;
  leave(peer: Peer, member: LocalMember | undefined): void;
}

/** One socket's place in a room, and all that it can do there. */
export class Seat {
  readonly #room: RoomParts;
  readonly #peer: Peer;
  /** Undefined for a script, which is not among the viewers. */
  readonly #member: LocalMember | undefined;
  /** Keeps edits in order while their blobs are looked up. */
  #checking: Promise<void> | undefined;
  #waiting = 0;

  constructor(room: RoomParts, peer: Peer, member: LocalMember | undefined) {
    this.#room = room;
    this.#peer = peer;
    this.#member = member;
  }

  /** `bytes` is the length of the message. */
  edit(message: EditMessage, bytes: number): void {
    if (++this.#waiting > MOST_WAITING) {
      this.#peer.end(new BallroomError('too-fast', `Up to ${EDIT_WINDOW} edits may wait for an answer.`));
      return;
    }
    const settle = (failure?: Error): void => {
      this.#waiting--;
      if (failure) this.#peer.send(packet({ type: 'unsaved', ...storageFailure(failure).toJSON() }));
    };
    const check = async (): Promise<void> => {
      const checked = await this.#check(message, bytes);
      const operation = (): Operation => {
        if (checked instanceof BallroomError) throw checked;
        return checked;
      };
      this.#room.ledger.propose({ sender: this.#peer, n: message.n, operation, settle });
    };
    this.#checking = (this.#checking?.then(check) ?? check()).catch(settle);
  }

  setProfile(profile: Profile): void {
    if (this.#member) this.#room.audience.setProfile(this.#member, profile, this.#peer);
  }

  move(motion: Motion): void {
    const member = this.#member;
    if (!member) return;
    const { audience, relay } = this.#room;
    audience.move(member, motion);
    if (relay && audience.roster.isTracked(member.id)) relay.moved(member);
  }

  /** Brings a reader who has missed passing news up to date. */
  resync(): void {
    const { audience, board } = this.#room;
    this.#peer.send(textPacket(`{"type":"roster",${audience.roster.whole(audience.count)}}`));
    this.#peer.send(packet({ type: 'notices', notices: board.notices }));
  }

  leave(): void {
    this.#room.leave(this.#peer, this.#member);
  }

  /** Gives the operation, or its rejection. Throws only a passing failure. */
  async #check(message: EditMessage, bytes: number): Promise<Operation | BallroomError> {
    const { role } = this.#peer;
    const small = SMALL_EDITS[role];
    if (small && bytes > small.bytes)
      return new BallroomError('forbidden', `A ${role} link changes ${small.what}. Ask for an edit link.`);
    let operation: Operation;
    try {
      operation = parseOperation(message);
    } catch (error) {
      return error as BallroomError;
    }
    if (small) return operation;
    const { id, services, ledger } = this.#room;
    return (await checkBlobs(services.blobs, id, ledger.state.document, operation.changes)) ?? operation;
  }
}
