import { dequal } from 'dequal/lite';
import type { CommittedEdit } from '#shared/protocol/messages';
import { ownAnswer, publicAnswer } from '#shared/room/answers';
import type { Change } from '#shared/room/document';
import type { Applied } from './commit.ts';
import { type Packet, type Peer, textPacket } from './peer.ts';

interface Announcement {
  applied: Applied;
  /** What anyone may know. */
  changes: Change[];
  text: string;
  /** The viewers whose own answer those changes would blank. */
  answerers: Set<string>;
}

function toAnnouncement(applied: Applied): Announcement {
  const { before, after } = applied;
  const changes = applied.changes.filter(
    (change) => change.type === 'settings' || change.collection !== 'answers',
  );
  const answerers = new Set<string>();
  if (before.answers !== after.answers || before.questions !== after.questions) {
    for (const id in { ...before.answers, ...after.answers }) {
      const [old, answer] = [before.answers[id], after.answers[id]];
      if (!answer) {
        changes.push({ type: 'remove', collection: 'answers', id });
        continue;
      }
      const value = publicAnswer(after, answer);
      if (old === answer && dequal(publicAnswer(before, old), value)) continue;
      changes.push({ type: 'put', collection: 'answers', id, value });
      if (value.ball !== answer.ball) answerers.add(id);
    }
  }
  return {
    applied,
    changes,
    text: applied.changes.length === 0 ? '' : JSON.stringify({ changes }),
    answerers,
  };
}

function textFor({ client, viewer }: Peer, { applied, changes, text, answerers }: Announcement): string {
  const { n, rejection, after } = applied;
  if (applied.client !== client && !answerers.has(viewer)) return text;
  const edit: CommittedEdit = { changes };
  if (answerers.has(viewer)) {
    edit.changes = [
      ...changes,
      { type: 'put', collection: 'answers', id: viewer, value: ownAnswer(after.answers[viewer]) },
    ];
  }
  if (applied.client === client) Object.assign(edit, { n, rejection });
  return JSON.stringify(edit);
}

/** Tells everyone what was committed. For its sender, that is the acknowledgement. */
export function announce(applied: readonly Applied[], seq: number, peers: Iterable<Peer>): void {
  const announcements = applied.map(toAnnouncement);
  const toPacket = (texts: string[]): Packet | undefined => {
    const edits = texts.filter(Boolean).join();
    return edits ? textPacket(`{"type":"committed","seq":${seq},"edits":[${edits}]}`) : undefined;
  };
  const common = toPacket(announcements.map(({ text }) => text));
  const clients = new Set(applied.map(({ client }) => client));
  const answerers = new Set(announcements.flatMap((announcement) => [...announcement.answerers]));
  for (const peer of peers) {
    const isConcerned = clients.has(peer.client) || answerers.has(peer.viewer);
    const message = isConcerned ? toPacket(announcements.map((each) => textFor(peer, each))) : common;
    if (message) peer.send(message);
  }
}
