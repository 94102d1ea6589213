import type { VNode } from 'preact';
import { recall } from '../state/browser/storage.ts';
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
  'no-room': ['This room is gone', 'It was deleted, or the link is for another server.'],
  version: ['Ballroom has been updated', 'Reload the page to carry on.'],
};

/** What is left of a room that was deleted under its viewers. Only the server's keeper has a list to go back to. */
export function Deleted({ base }: { base: string }): VNode {
  return (
    <Notice
      title="This room is gone"
      text="It has been deleted, with its data, notes and views. You can close this page."
    >
      {recall(`server:${base}`) && (
        <a class="button outline" href="./">
          All rooms
        </a>
      )}
    </Notice>
  );
}

/** Why a room cannot be entered, or has been left for good. */
export function Refusal({ error }: { error: unknown }): VNode {
  const code = error instanceof Error ? Reflect.get(error, 'code') : undefined;
  const [title, text = messageOf(error)] = EXPLANATIONS[code] ?? ['The room cannot be shown'];
  return (
    <Notice title={title} text={text}>
      <Button label="Reload" kind="outline" onClick={() => location.reload()} />
      <a class="button outline" href="./">
        Home
      </a>
    </Notice>
  );
}
