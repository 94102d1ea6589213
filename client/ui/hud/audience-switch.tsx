import { RotateCcw, User, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import type { OpenRoom } from '../../state/open-room.ts';
import { Button, classes } from '../../widgets/button.tsx';

const EFFECTS = {
  everyone: 'Your changes are for everyone.',
  me: 'Your changes are just for you, until you reload.',
};

/** The one switch for whom changes are for. */
export function AudienceSwitch({ room }: { room: OpenRoom }): VNode {
  const audience = room.audience.value;
  const other = audience === 'me' ? 'everyone' : 'me';
  function toggle(): void {
    room.chooseAudience(other);
    room.say(room.presenting.value ? 'While you present, everyone sees your changes.' : EFFECTS[other]);
  }
  return (
    <Button
      class={classes('audience-switch', audience === 'me' && 'private')}
      label={audience === 'me' ? 'Just me' : 'Everyone'}
      title={`${EFFECTS[audience]} Press to switch.`}
      icon={audience === 'me' ? User : Users}
      onClick={toggle}
    />
  );
}

/** Says when this viewer's picture is not the room's. */
export function OwnPicture({ room }: { room: OpenRoom }): VNode | null {
  const { leader, presenter, seeRoom } = room.following;
  // The way back to a presenter is on show already, and does the same.
  if (!room.differs.value || (presenter.value && !leader.value)) return null;
  return (
    <div class="banner bar card own-picture">
      <p class="clip" role="status">
        {room.file ? 'Changed until you reload' : 'Only you see this'}
      </p>
      <Button
        label={room.file ? 'Reset' : 'See what everyone sees'}
        icon={RotateCcw}
        kind="outline"
        onClick={seeRoom}
      />
    </div>
  );
}
