import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Read } from '../run.ts';

const load = (name: string) => createRequire(import.meta.url)(`molstar/lib/commonjs/${name}.js`);
const { parseCifText } = load('mol-io/reader/cif/text/parser');
const { parseLammpsTrajectory } = load('mol-io/reader/lammps/traj/parser');
const { parsePDB } = load('mol-io/reader/pdb/parser');
const { pdbToMmCif } = load('mol-model-formats/structure/pdb/to-cif');

const WHOLE = ['id', 'auth_seq_id'];
const FLOAT = ['Cartn_x', 'Cartn_y', 'Cartn_z', 'occupancy', 'B_iso_or_equiv'];
const TEXT = ['group_PDB', 'type_symbol', 'auth_atom_id', 'auth_comp_id', 'auth_asym_id'];

/** Mol* only finds the fields as it parses, so the columns that Ballroom keeps are asked for. No model is built. */
export const read: Read = async (path) => {
  const text = readFileSync(path, 'latin1');
  if (path.endsWith('.lammpstrj')) {
    const { result } = await parseLammpsTrajectory(text).run();
    return result.frames.map(({ x, y, z, atomId, atomType }) =>
      [x, y, z, atomId, atomType].map((column) => column.toArray({ array: Float64Array })).slice(0, 3),
    );
  }
  const block = path.endsWith('.pdb')
    ? await pdbToMmCif((await parsePDB(text).run()).result)
    : (await parseCifText(text).run()).result.blocks[0];
  const field = (name: string) => block.categories.atom_site.getField(name);
  const columns = [
    ...FLOAT.map((name) => field(name).toFloatArray({ array: Float64Array })),
    ...WHOLE.map((name) => field(name).toIntArray({ array: Int32Array })),
    ...TEXT.map((name) => field(name).toStringArray()),
  ];
  return [columns.slice(0, 3)];
};
