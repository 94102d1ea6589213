import { Download, FileDown } from 'lucide-preact';
import type { VNode } from 'preact';
import { formatFrozen } from '#shared/protocol/live';
import type { OpenRoom } from '../../state/open-room.ts';
import { Button } from '../../widgets/button.tsx';
import { download } from '../../widgets/download.ts';
import { Field, TextInput } from '../../widgets/fields.tsx';
import { DeleteRoomButton } from '../delete-room-button.tsx';
import { useTask } from '../use-task.tsx';
import { KeepOwnerLink } from './keep-owner-link.tsx';
import { openDialog } from './open-dialog.ts';

export function RoomActions({ room }: { room: OpenRoom }): VNode {
  const { client } = room;
  const { name } = room.shared.value.settings;
  const isOwner = room.self.value.role === 'owner';
  const { busy, problem, run } = useTask();

  function rename(text: string): void {
    if (text.trim())
      room.change([{ type: 'settings', fields: { name: text.trim() } }], { audience: 'everyone' });
  }

  async function exportRoom(): Promise<void> {
    const response = await client.request(`export?frozen=${formatFrozen(room.frozen.value)}`);
    download(`${name || 'room'}.ballroom`, await response.blob());
  }

  return (
    <div class="room-actions stack">
      {isOwner && (
        <Field label="Name">
          <TextInput label="Room name" value={name} maxLength={256} onChange={rename} />
        </Field>
      )}
      {isOwner && room.links && (
        <KeepOwnerLink link={room.links.linkTo(undefined, 'owner')} roomName={name} />
      )}
      <div class="row wrap">
        <Button
          label="HTML file…"
          title="One file that opens in any browser, with no server"
          icon={FileDown}
          kind="outline"
          onClick={() => openDialog('html')}
        />
        <Button
          label={busy ? 'Exporting…' : 'Export the room'}
          title="One file with the data, notes and views, which opens on any Ballroom server"
          icon={Download}
          kind="outline"
          disabled={busy}
          onClick={() => run(exportRoom)}
        />
        {isOwner && (
          <DeleteRoomButton label="Delete the room…" kind="danger" roomName={name} link={client.link} />
        )}
      </div>
      {problem}
    </div>
  );
}
