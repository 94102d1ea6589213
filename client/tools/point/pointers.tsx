import type { VNode } from 'preact';
import { inkOn } from '../../widgets/avatar.tsx';
import { AudienceBadge } from '../../widgets/section.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { onScreen, pictureOf, placed } from '../common/picture.ts';
import { laserOf } from './laser.ts';

const MOST_POINTERS = 12;

export function Pointers({ workspace }: ToolProps): VNode {
  void workspace.motionVersion.value;
  void workspace.others.value;
  const { presenter } = workspace.document.value.settings;
  const view = pictureOf(workspace).view.value;
  const others = [...workspace.client.viewers.values()]
    .filter(({ id, pointer }) => pointer && (!presenter || presenter.viewer === id))
    .slice(0, MOST_POINTERS);
  const own = {
    id: '',
    name: '',
    colour: workspace.author.value.colour,
    pointer: laserOf(workspace).spot.value,
  };
  return (
    <>
      {[...others, own].map(({ id, name, colour, pointer }) => {
        const spot = pointer && onScreen(view, pointer);
        return (
          spot && (
            <div
              key={id}
              class="mark laser"
              role="img"
              aria-label={id ? `${name}'s pointer` : 'Your pointer'}
              style={{ ...placed(spot), '--colour': colour, color: inkOn(colour) }}
            >
              {name && <span class="laser-name clip">{name}</span>}
            </div>
          )
        );
      })}
    </>
  );
}

export function PointBar({ workspace }: ToolProps): VNode {
  const unseen = workspace.document.value.settings.presenter && !workspace.presenting.value;
  return (
    <div class="card tool-options">
      <p class="hint">
        {unseen ? "The room sees only the presenter's pointer" : 'Move over the spot that you mean'}
      </p>
      <AudienceBadge audience={unseen ? 'me' : 'everyone'} />
    </div>
  );
}
