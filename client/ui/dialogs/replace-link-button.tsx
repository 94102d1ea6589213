import { RefreshCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LinkName } from '#shared/protocol/rooms';
import type { Links } from '../../state/links.ts';
import { Checkbox } from '../../widgets/fields.tsx';
import { ConfirmButton } from '../confirm.tsx';

/** The weaker links that each link's holders know. The picture link always goes with the view link, and the comment link with the edit link. */
const WEAKER: Partial<Record<LinkName, string>> = {
  owner: 'edit, comment, view and picture links',
  edit: 'view and picture links',
  comment: 'view and picture links',
};

const CONSEQUENCES: Record<LinkName, string> = {
  owner:
    'The old link stops working, also where you saved it, and everyone else who came in by it is disconnected.',
  edit: 'The old link and the comment link stop working, and everyone who came in by them is disconnected.',
  comment:
    'The old link stops working, and everyone who came in by it is disconnected. What they wrote stays.',
  view: 'The old link and the picture link stop working, and everyone who came in by it is disconnected.',
  pictures: 'Pages that show the picture from the old address lose it.',
};

export function ReplaceLinkButton({ links, name }: { links: Links; name: LinkName }): VNode {
  const [weaker, setWeaker] = useState(true);
  const options = WEAKER[name] && (
    <>
      <Checkbox label={`Also replace the ${WEAKER[name]}`} value={weaker} onChange={setWeaker} />
      <p class="muted small">
        {weaker
          ? 'Its holders know those too. Everyone who came in by them will need a new link.'
          : 'Its holders know those too, and can come straight back in by them.'}
      </p>
    </>
  );
  return (
    <ConfirmButton
      label="Replace…"
      icon={RefreshCw}
      kind="outline"
      question={`Replace the ${name === 'pictures' ? 'picture' : name} link?`}
      consequence={CONSEQUENCES[name]}
      options={options}
      answer="Replace the link"
      onConfirm={() => links.replace(name, { weaker })}
    />
  );
}
