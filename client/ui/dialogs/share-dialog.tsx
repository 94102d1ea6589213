import { Code, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LinkName } from '#shared/protocol/rooms';
import type { Opening } from '../../state/browser/address.ts';
import { isLoopback, type Links } from '../../state/links.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { CopyButton } from '../../widgets/copy.tsx';
import { Dialog } from '../../widgets/dialog.tsx';
import { Checkbox, Segments } from '../../widgets/fields.tsx';
import { Remark } from '../../widgets/section.tsx';
import { closeDialog } from './open-dialog.ts';
import { QrCode } from './qr-code.tsx';
import { ReplaceLinkButton } from './replace-link-button.tsx';
import { OwnerActions, RoomFiles } from './room-actions.tsx';

const LINKS = [
  ['view', 'View'],
  ['comment', 'Comment'],
  ['edit', 'Edit'],
  ['owner', 'Owner'],
  ['pictures', 'Picture'],
] as const;

const POWERS: Record<LinkName, string> = {
  view: 'Anyone with this link can look, follow and measure. They change nothing for others.',
  comment: 'Anyone with this link can add notes, replies and measurements, and change only their own.',
  edit: 'Anyone with this link can add and delete data, restyle it, write notes and present.',
  owner: 'Anyone with this link can edit, replace the links, and rename or delete the room.',
  pictures:
    'This address gives a picture of the room as it is now, for a page or a chat. It opens nothing else.',
};

/** The address ranges and names that mean nothing outside one network. */
const PRIVATE_HOST = /^(10|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254)\.[\d.]+$|^\[f[cde]|\.local$|^[\w-]+$/;

function presentView({ viewpoint, scene }: OpenRoom): Opening {
  const frame =
    scene.frameCount > 1 ? Math.max(...scene.layers.map(({ frameIndex }) => frameIndex)) : undefined;
  return { camera: viewpoint.easing.goal, frame };
}

function embedCode(link: string): string {
  const source = link.replaceAll('&', '&amp;');
  return `<iframe src="${source}" title="Ballroom" width="800" height="500" allow="fullscreen"></iframe>`;
}

function RoomLinks({ room, links }: { room: OpenRoom; links: Links }): VNode {
  const [kind, setKind] = useState<LinkName>('view');
  const [opening, setOpening] = useState<Opening>();
  const secrets = links.secrets.value;
  const offered = LINKS.filter(([name]) => secrets[name]);
  const link = links.linkTo(opening, kind);
  return (
    <>
      <Segments label="Kind of link" value={kind} options={offered} onChange={setKind} />
      <div class="row">
        <input
          class="input"
          readOnly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <CopyButton label="Copy link" kind="primary" text={() => link} />
      </div>
      <div class="share">
        <div class="stack">
          <p>{POWERS[kind]}</p>
          {kind !== 'pictures' && (
            <Checkbox
              label="Open on this view"
              value={opening !== undefined}
              onChange={(exact) => setOpening(exact ? presentView(room) : undefined)}
            />
          )}
          <div class="row wrap">
            {kind === 'view' && (
              <CopyButton
                label="Embed code"
                icon={Code}
                kind="outline"
                text={() => embedCode(links.linkTo(opening, 'view', true))}
              />
            )}
            {secrets.owner && <ReplaceLinkButton key={kind} links={links} name={kind} />}
          </div>
        </div>
        <QrCode text={link} />
      </div>
    </>
  );
}

/** Says so when the links reach nobody outside, and what does. */
function Reach({ links }: { links: Links }): VNode | null {
  const address = links.base();
  if (!isLoopback(address) && !PRIVATE_HOST.test(new URL(address).hostname)) return null;
  return (
    <Remark icon={TriangleAlert}>
      {isLoopback(address)
        ? 'This address works only on this computer. Start Ballroom with --lan to let in phones on this network.'
        : 'This address works only on this network.'}{' '}
      Anyone else needs an HTML file, a movie or a tunnel.
    </Remark>
  );
}

export function ShareDialog({ room }: { room: OpenRoom }): VNode | null {
  const { links } = room;
  if (!links) return null;
  return (
    <Dialog title="Share this room" onClose={closeDialog}>
      <RoomLinks room={room} links={links} />
      <Reach links={links} />
      <RoomFiles room={room} />
      {room.self.value.role === 'owner' && <OwnerActions room={room} links={links} />}
    </Dialog>
  );
}
