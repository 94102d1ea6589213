import type { VNode } from 'preact';
import { holdsServerKey } from '../state/browser/access.ts';
import { messageOf } from '../state/messages.ts';
import { Button } from '../widgets/button.tsx';
import { Notice } from './notice.tsx';

const NEW_LINK = "Ask the room's owner for a new link.";

const EXPLANATIONS: Record<string, [title: string, text?: string]> = {
  unauthorised: [
    'This link does not open the room',
    `It may be cut short, or have been replaced. ${NEW_LINK}`,
  ],
  'link-replaced': ['This link has been replaced', NEW_LINK],
  'no-room': ['This room is gone', 'It has been deleted, or the link is for another server.'],
  version: ['Ballroom has been updated', 'Reload the page to carry on.'],
};

/** Why a room cannot be entered, or has been left for good. Only the server's keeper has a list to go back to. */
export function Refusal({ error }: { error: unknown }): VNode {
  const code = error instanceof Error ? Reflect.get(error, 'code') : undefined;
  const [title, text = messageOf(error)] = EXPLANATIONS[code] ?? ['The room cannot be shown'];
  return (
    <Notice title={title} text={text}>
      <Button label="Reload" kind="outline" onClick={() => location.reload()} />
      {holdsServerKey() && (
        <a class="button outline" href="./">
          All rooms
        </a>
      )}
    </Notice>
  );
}
