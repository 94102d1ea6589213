export interface Element {
  symbol: string;
  /** The customary CPK colour, as `#rrggbb`. */
  colour: string;
  /** Radii in ångströms. */
  vanDerWaals: number;
  covalent: number;
  metal: boolean;
}

/**
 * Symbol, colour, van der Waals radius and covalent radius, by atomic number. The first radius is from the CRC
 * Handbook up to Lr, and a round 2 after it. The second is from Cordero et al. (2008) up to Cm, with the low-spin
 * values of Mn, Fe and Co, and from Pyykkö and Atsumi (2009) after it.
 */
const TABLE = `
H f4f4f4 1.10 0.31, He d9ffff 1.40 0.28, Li cc80ff 1.82 1.28, Be c2ff00 1.53 0.96, B ffb5b5 1.92 0.84,
C b4bac4 1.70 0.76, N 5683ff 1.55 0.71, O ff5247 1.52 0.66, F 90e050 1.47 0.57, Ne b3e3f5 1.54 0.58,
Na ab5cf2 2.27 1.66, Mg 8aff00 1.73 1.41, Al bfa6a6 1.84 1.21, Si f0c8a0 2.10 1.11, P ffa030 1.80 1.07,
S f5d830 1.80 1.05, Cl 35d435 1.75 1.02, Ar 80d1e3 1.88 1.06, K 8f40d4 2.75 2.03, Ca 3dff00 2.31 1.76,
Sc e6e6e6 2.15 1.70, Ti bfc2c7 2.11 1.60, V a6a6ab 2.07 1.53, Cr 8a99c7 2.06 1.39, Mn 9c7ac7 2.05 1.39,
Fe e06633 2.04 1.32, Co f090a0 2.00 1.26, Ni 50d050 1.97 1.24, Cu c88033 1.96 1.32, Zn 7d80b0 2.01 1.22,
Ga c28f8f 1.87 1.22, Ge 668f8f 2.11 1.20, As bd80e3 1.85 1.19, Se ffa100 1.90 1.20, Br a62929 1.85 1.20,
Kr 5cb8d1 2.02 1.16, Rb 702eb0 3.03 2.20, Sr 00ff00 2.49 1.95, Y 94ffff 2.32 1.90, Zr 94e0e0 2.23 1.75,
Nb 73c2c9 2.18 1.64, Mo 54b5b5 2.17 1.54, Tc 3b9e9e 2.16 1.47, Ru 248f8f 2.13 1.46, Rh 0a7d8c 2.10 1.42,
Pd 006985 2.10 1.39, Ag c0c0c0 2.11 1.45, Cd ffd98f 2.18 1.44, In a67573 1.93 1.42, Sn 668080 2.17 1.39,
Sb 9e63b5 2.06 1.39, Te d47a00 2.06 1.38, I 940094 1.98 1.39, Xe 429eb0 2.16 1.40, Cs 57178f 3.43 2.44,
Ba 00c900 2.68 2.15, La 70d4ff 2.43 2.07, Ce ffffc7 2.42 2.04, Pr d9ffc7 2.40 2.03, Nd c7ffc7 2.39 2.01,
Pm a3ffc7 2.38 1.99, Sm 8fffc7 2.36 1.98, Eu 61ffc7 2.35 1.98, Gd 45ffc7 2.34 1.96, Tb 30ffc7 2.33 1.94,
Dy 1fffc7 2.31 1.92, Ho 00ff9c 2.30 1.92, Er 00e675 2.29 1.89, Tm 00d452 2.27 1.90, Yb 00bf38 2.26 1.87,
Lu 00ab24 2.24 1.87, Hf 4dc2ff 2.23 1.75, Ta 4da6ff 2.22 1.70, W 2194d6 2.18 1.62, Re 267dab 2.16 1.51,
Os 266696 2.16 1.44, Ir 175487 2.13 1.41, Pt d0d0e0 2.13 1.36, Au ffd123 2.14 1.36, Hg b8b8d0 2.23 1.32,
Tl a6544d 1.96 1.45, Pb 575961 2.02 1.46, Bi 9e4fb5 2.07 1.48, Po ab5c00 1.97 1.40, At 754f45 2.02 1.50,
Rn 428296 2.20 1.50, Fr 420066 3.48 2.60, Ra 007d00 2.83 2.21, Ac 70abfa 2.47 2.15, Th 00baff 2.45 2.06,
Pa 00a1ff 2.43 2.00, U 008fff 2.41 1.96, Np 0080ff 2.39 1.90, Pu 006bff 2.43 1.87, Am 545cf2 2.44 1.80,
Cm 785ce3 2.45 1.69, Bk 8a4fe3 2.44 1.68, Cf a136d4 2.45 1.68, Es b31fd4 2.45 1.65, Fm b31fba 2.45 1.67,
Md b30da6 2.46 1.73, No bd0d87 2.46 1.76, Lr c70066 2.46 1.61, Rf cc0059 2.00 1.57, Db d1004f 2.00 1.49,
Sg d90045 2.00 1.43, Bh e00038 2.00 1.41, Hs e6002e 2.00 1.34, Mt eb0026 2.00 1.29, Ds eb0026 2.00 1.28,
Rg eb0026 2.00 1.21, Cn eb0026 2.00 1.22, Nh eb0026 2.00 1.36, Fl eb0026 2.00 1.43, Mc eb0026 2.00 1.62,
Lv eb0026 2.00 1.75, Ts eb0026 2.00 1.65, Og eb0026 2.00 1.57`;

const NON_METALS = new Set('H He B C N O F Ne Si P S Cl Ar Ge As Se Br Kr Sb Te I Xe At Rn'.split(' '));

/** In order of atomic number, from hydrogen at index 0. */
export const ELEMENTS: readonly Element[] = TABLE.split(',').map((entry) => {
  const [symbol, colour, vanDerWaals, covalent] = entry.trim().split(' ');
  return {
    symbol,
    colour: `#${colour}`,
    vanDerWaals: Number(vanDerWaals),
    covalent: Number(covalent),
    metal: !NON_METALS.has(symbol),
  };
});

const BY_SYMBOL = new Map(ELEMENTS.map((element) => [element.symbol.toUpperCase(), element]));
BY_SYMBOL.set('D', { ...ELEMENTS[0], symbol: 'D' });
BY_SYMBOL.set('T', { ...ELEMENTS[0], symbol: 'T' });

/** The element with a symbol in any letter case. D and T are hydrogen under their own symbols. */
export function findElement(symbol: string): Element | undefined {
  return BY_SYMBOL.get(symbol.toUpperCase());
}
