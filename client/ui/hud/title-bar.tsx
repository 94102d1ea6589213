import { Redo2, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { differsFromFile } from '#shared/chemistry/assembly';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { wordFor } from '../../tools/common/words.ts';
import { Button } from '../../widgets/button.tsx';
import { formatCount } from '../../widgets/counts.ts';
import { Menu } from './menu.tsx';

const STATUS_TEXT = {
  connecting: 'Connecting',
  saved: 'Saved',
  saving: 'Saving',
  unsaved: 'Not saved',
  silent: 'No answer',
  offline: 'Offline',
  closed: 'Closed',
};

function BallCount({ room }: { room: OpenRoom }): VNode {
  const { loaded, wanted, total } = room.shown.progress.value;
  if (loaded >= total)
    return (
      <span class="clip">
        {formatCount(total)} {wordFor(room, total, Object.keys(room.document.value.layers))}
      </span>
    );
  const why = loaded < wanted ? 'More detail is on its way' : 'As much as this view and this device allow';
  return (
    <span class="clip" title={why}>
      {formatCount(loaded)} of {formatCount(total)}
    </span>
  );
}

/** An entry opens on its biological assembly, which need not be the atoms in its file. */
function AssemblyNote({ room }: { room: OpenRoom }): VNode | null {
  const names = room.shown.layers.value.flatMap(({ dataset, frame, periodicity, style }) => {
    const shown = dataset.description.assemblies?.find(({ name }) => name === periodicity.assembly);
    return shown && !style.hidden && differsFromFile(shown, frame) ? shown.name : [];
  });
  return names.length === 0 ? null : (
    <span
      class="assembly clip"
      title="The biological assembly. The panel has the others, and the deposited atoms."
    >
      {names.length === 1 ? `Assembly ${names[0]}` : 'Assemblies'}
    </span>
  );
}

function Status({ room }: { room: OpenRoom }): VNode {
  const status = room.status.value;
  return (
    <span class={`connection ${status}`}>
      {room.file ? 'Copy' : status === 'saved' && !room.canComment.value ? 'View only' : STATUS_TEXT[status]}
    </span>
  );
}

function History({ room }: { room: OpenRoom }): VNode {
  return (
    <div class="history row">
      <Button
        label="Undo"
        shortcut="Ctrl Z"
        icon={Undo2}
        iconOnly
        disabled={!room.canUndo.value}
        onClick={room.undo}
      />
      <Button
        label="Redo"
        shortcut="Ctrl Shift Z"
        icon={Redo2}
        iconOnly
        disabled={!room.canRedo.value}
        onClick={room.redo}
      />
    </div>
  );
}

export function TitleBar({ room, importer }: { room: OpenRoom; importer: Importer }): VNode {
  const name = room.shared.value.settings.name || 'Untitled room';
  useEffect(() => {
    document.title = `${name} · Ballroom`;
  }, [name]);
  return (
    <div class="title-bar bar card">
      <Menu room={room} importer={importer} />
      <div class="title">
        <h1 class="clip" title={name}>
          {name}
        </h1>
        <p class="row muted numeric">
          <BallCount room={room} />
          <AssemblyNote room={room} />
          <Status room={room} />
        </p>
      </div>
      <History room={room} />
    </div>
  );
}
