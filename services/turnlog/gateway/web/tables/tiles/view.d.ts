/** The view of tiles, as docs/rules/tiles.md describes it. */

export type Cell = [row: number, column: number];
export type Side = "top" | "right" | "bottom" | "left";
export type Shift = "above" | "below" | "printed";
export type Kind =
  | "Berserker"
  | "Mace"
  | "Magnet"
  | "Phantom"
  | "Renegade"
  | "Sage"
  | "Shadow"
  | "Spy"
  | "Traitor"
  | "Vampire"
  | "Wall";

export interface Ability {
  type: Kind;
  rounds?: number;
  sides?: Side[];
}

/** A card as it is printed. */
export interface Face {
  id: string;
  level: number;
  sides: number[];
  sum: number;
  abilities: Ability[];
  walls: Side[];
  text: string;
}

/** A card on the board. `card`, `values` and `shifts` are null if the viewer may not see it. */
export interface Tile {
  cell: Cell;
  owner: number;
  played_by: number;
  counters: Partial<Record<Kind, number>>;
  face_down: boolean;
  shadowed: boolean;
  card: Face | null;
  values: number[] | null;
  shifts: Shift[] | null;
}

export interface Player {
  hand: number;
  deck: number;
  discards: Face[];
  bonus: number;
  passed: boolean;
}

export interface View {
  rows: number;
  columns: number;
  walls: [Cell, Cell][];
  board: Tile[];
  scores: number[];
  players: Player[];
  hand: Face[];
  undecided: number[];
  retired: number[];
  magnet: Cell | null;
  pull: Cell[];
  over: boolean;
}

export type Table = globalThis.Table<View>;
