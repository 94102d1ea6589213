import { Download, FileDown, Film } from 'lucide-preact';
import type { VNode } from 'preact';
import { formatFrozen } from '#shared/protocol/live';
import type { Links } from '../../state/links.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { saveFile } from '../../tools/common/save-file.ts';
import { Button } from '../../widgets/button.tsx';
import { Field, TextInput } from '../../widgets/fields.tsx';
import { DeleteRoomButton } from '../delete-room-button.tsx';
import { useTask } from '../use-task.tsx';
import { KeepOwnerLink } from './keep-owner-link.tsx';
import { openDialog } from './open-dialog.ts';

/** The ways to hand the room to someone who cannot reach it. */
export function RoomFiles({ room }: { room: OpenRoom }): VNode {
  const { busy, problem, run } = useTask();

  async function exportRoom(): Promise<void> {
    const response = await room.client.request(`export?frozen=${formatFrozen(room.frozen.value)}`);
    saveFile(room, '.ballroom', await response.blob());
  }

  return (
    <div class="stack">
      <div class="room-files row wrap">
        <Button
          label="HTML file…"
          title="One file that opens in any browser, with no server"
          icon={FileDown}
          kind="outline"
          onClick={() => openDialog('html')}
        />
        <Button label="Movie…" icon={Film} kind="outline" onClick={() => openDialog('movie')} />
        <Button
          label={busy ? 'Exporting…' : 'Export the room'}
          title="One file with all the data, notes and views, which opens on any Ballroom server"
          icon={Download}
          kind="outline"
          disabled={busy}
          onClick={() => run(exportRoom)}
        />
      </div>
      {problem}
    </div>
  );
}

export function OwnerActions({ room, links }: { room: OpenRoom; links: Links }): VNode {
  const { name } = room.shared.value.settings;

  function rename(text: string): void {
    if (text.trim())
      room.change([{ type: 'settings', fields: { name: text.trim() } }], { audience: 'everyone' });
  }

  return (
    <div class="room-actions stack">
      <Field label="Name">
        <TextInput label="Room name" value={name} maxLength={256} onChange={rename} />
      </Field>
      <KeepOwnerLink link={links.linkTo(undefined, 'owner')} roomName={name} />
      <div class="row">
        <DeleteRoomButton label="Delete the room…" kind="danger" roomName={name} link={room.client.link} />
      </div>
    </div>
  );
}
