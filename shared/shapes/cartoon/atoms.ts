/** The atoms that a cartoon is drawn through. A residue's curve passes through the earliest that it has. */
export const SPINE_ATOMS = ['CA', 'BB', "C3'", 'P'];
export const SUGAR_ATOM = "C1'";
/** Round a purine's two rings, from the atom that holds the sugar. A pyrimidine has N1 to C6. */
export const PURINE_ATOMS = ['N9', 'C8', 'N7', 'C5', 'C6', 'N1', 'C2', 'N3', 'C4'];
