import { findColumn } from '../data/fields.ts';
import type { Shape } from './shape.ts';

/** In ångströms. */
const RADIUS = 0.07;

/** Hydrogen bonds and the contacts of metals, dashed. The atoms are left to other parts. */
export const contacts: Shape = {
  label: 'Contacts',
  suits: (frame, { roles }) => findColumn(frame, roles.element) !== undefined,
  bytesPerBall: 120,
  colour: () => ({ by: 'fixed', colour: '#e9a800' }),
  tubeRadius: () => RADIUS,
  reads: ['element', 'alternateLocation', 'atomName', 'residueName'],
  link: async (members) => (await import('./link-contacts.ts')).linkContacts(members),
};
