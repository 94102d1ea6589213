import { batch, computed, type ReadonlySignal, signal } from '@preact/signals';
import { arrivingLayers } from '#shared/protocol/arriving';
import type { Notice } from '#shared/protocol/notices';
import { reuseEqual } from '#shared/room/differences';
import { type Change, createLayer, PROVISIONAL_TIME, type RoomDocument } from '#shared/room/document';
import type { ConnectionStatus, RoomClient, Viewer } from '#shared/sync/client';
import { say } from './messages.ts';

/** A client's state as signals. */
export interface Mirror {
  /** Without anything private. */
  shared: ReadonlySignal<RoomDocument>;
  status: ReadonlySignal<ConnectionStatus>;
  /** Whether the server is out of reach, or does not answer. */
  away: ReadonlySignal<boolean>;
  /** Why the connection was closed for good. */
  closure: ReadonlySignal<(Error & { code: string }) | null>;
  notices: ReadonlySignal<readonly Notice[]>;
  /** Read these for who they are: their cameras here are not kept up. */
  self: ReadonlySignal<Viewer>;
  /** Renewed with every news of the viewers, so read it also to depend on their count or on `client.leader`. */
  others: ReadonlySignal<readonly Viewer[]>;
  /** Counts up when another viewer's camera or pointer moves. */
  motionVersion: ReadonlySignal<number>;
  /** What is on its way into the document: imports being read, and others' drags. */
  provisional: ReadonlySignal<readonly Change[]>;
}

function importsUnderWay(notices: readonly Notice[], document: RoomDocument): Change[] {
  return arrivingLayers(notices, document).flatMap(({ layer: id, name, manifest }): Change[] =>
    manifest
      ? [{ type: 'put', collection: 'layers', id, value: createLayer(name, manifest, PROVISIONAL_TIME) }]
      : [],
  );
}

export function mirrorClient(client: RoomClient): Mirror {
  const shared = signal(client.document);
  const status = signal(client.status);
  const closure = signal<Mirror['closure']['value']>(null);
  const notices = signal(client.notices);
  const motionVersion = signal(0);
  const self = signal(client.self);
  const others = signal([...client.viewers.values()]);
  let provisional: Change[] = [];

  client.on('document', () => {
    shared.value = client.document;
  });
  client.on('status', () => {
    status.value = client.status;
  });
  client.on('notices', () => {
    notices.value = client.notices;
  });
  client.on('motion', () => motionVersion.value++);
  client.on('viewers', () =>
    batch(() => {
      self.value = client.self;
      others.value = [...client.viewers.values()];
    }),
  );
  client.on('error', (error) => {
    if (client.status === 'closed') closure.value = error;
    else say(error.message, 'error');
  });

  return {
    shared,
    status,
    away: computed(() => status.value === 'offline' || status.value === 'silent'),
    closure,
    notices,
    self,
    others,
    motionVersion,
    provisional: computed(() => {
      const previews = others.value.flatMap(({ preview }) => preview ?? []);
      // Live notices come 30 times a second, and must not make a new document each time.
      provisional = reuseEqual(provisional, [...importsUnderWay(notices.value, shared.value), ...previews]);
      return provisional;
    }),
  };
}
