import type { VNode } from 'preact';
import { VIEWER_COLOURS } from '#shared/protocol/colours';
import { chosenColour, ownName } from '../../state/browser/identity.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { Avatar } from '../../widgets/avatar.tsx';
import { Button } from '../../widgets/button.tsx';
import { Dialog } from '../../widgets/dialog.tsx';
import { Field, TextInput } from '../../widgets/fields.tsx';
import { byProminence, toggleFollowing } from '../hud/people.tsx';
import { closeDialog } from './open-dialog.ts';

const ROLE_NAMES = { owner: 'Owner', edit: 'Editor', comment: 'Commenter', view: 'Viewer' };

function OwnProfile({ room }: { room: OpenRoom }): VNode {
  const own = room.self.value.colour;
  const taken = new Set(room.others.value.map(({ colour }) => colour));
  const isAnyFree = Object.values(VIEWER_COLOURS).some((colour) => !taken.has(colour));
  return (
    <div class="stack">
      <Field label="Your name">
        <TextInput
          label="Your name"
          value={ownName.value}
          maxLength={60}
          onChange={(name) => {
            ownName.value = name.trim() || ownName.value;
          }}
        />
      </Field>
      <fieldset class="swatches row wrap" aria-label="Your colour">
        {Object.entries(VIEWER_COLOURS).map(([name, colour]) => (
          <button
            key={name}
            type="button"
            class="button icon-only"
            aria-label={name}
            aria-pressed={colour === own}
            disabled={isAnyFree && colour !== own && taken.has(colour)}
            style={{ '--swatch': colour }}
            onClick={() => {
              chosenColour.value = colour;
              room.client.setPresence({ colour });
            }}
          />
        ))}
      </fieldset>
    </div>
  );
}

export function PeopleDialog({ room }: { room: OpenRoom }): VNode {
  const others = byProminence(room);
  const count = room.client.viewerCount;
  const unlisted = count - 1 - others.length;
  return (
    <Dialog title={count > 1 ? `${count} people are here` : 'Only you are here'} onClose={closeDialog}>
      <OwnProfile room={room} />
      {others.length > 0 && (
        <ul class="roster stack">
          {others.map((viewer) => (
            <li key={viewer.id} class="row">
              <Avatar name={viewer.name} colour={viewer.colour} />
              <span class="grow clip">{viewer.name}</span>
              <span class="badge">
                {viewer.id === room.following.presenter.value?.id ? 'Presenting' : ROLE_NAMES[viewer.role]}
              </span>
              <Button
                label="Follow"
                aria-label={`Follow ${viewer.name}`}
                kind="outline"
                pressed={room.self.value.following === viewer.id}
                onClick={() => {
                  toggleFollowing(room, viewer);
                  closeDialog();
                }}
              />
            </li>
          ))}
          {unlisted > 0 && <li class="muted">And {unlisted} more.</li>}
        </ul>
      )}
    </Dialog>
  );
}
