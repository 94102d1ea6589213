import { KeyRound } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { download } from '../../widgets/download.ts';

/** A page that opens a link, since every system can open one, and each has its own kind of shortcut. */
function shortcutTo(link: string, title: string): Blob {
  const page = document.implementation.createHTMLDocument(title);
  const refresh = Object.assign(page.createElement('meta'), {
    httpEquiv: 'refresh',
    content: `0; url=${link}`,
  });
  page.head.append(refresh);
  page.body.append(Object.assign(page.createElement('a'), { href: link, textContent: link }));
  return new Blob([`<!doctype html><meta charset="utf-8">${page.documentElement.innerHTML}`], {
    type: 'text/html',
  });
}

/** The address bar holds the view link, and Safari clears the storage that holds the owner's after a week. */
export function KeepOwnerLink({ link, roomName }: { link: string; roomName: string }): VNode {
  const title = `${roomName || 'Room'} (owner link)`;
  return (
    <div class="row">
      <p class="grow muted small">
        This browser may forget that you own the room. Keep the link somewhere private.
      </p>
      <Button
        label="Save owner link"
        title="A small file that opens the room as its owner"
        icon={KeyRound}
        kind="outline"
        onClick={() => download(`${title}.html`, shortcutTo(link, title))}
      />
    </div>
  );
}
