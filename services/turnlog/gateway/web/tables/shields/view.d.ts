/** The parts of the view of shields that its table reads. Lists of two are by seat. */

export type Space = [row: number, column: number];

export interface Face {
  name: string;
  kind: "creature" | "shield" | "terrain" | "bribe" | "spell" | "item";
  number: number;
  nature: "Mortal" | "Elemental" | "External" | null;
  text: string;
}

export interface Stack {
  seat: number;
  count: number;
  shield: string | null;
  turned: boolean;
  /** Null, like `vitality`, for a stack that the viewer may only count. */
  creatures: string[] | null;
  vitality: number | null;
}

export interface Terrain {
  owner: number;
  card: string | null;
  face_down: boolean;
}

export interface Place {
  space: Space;
  kind: "stronghold" | "land";
  home: number;
  owner: number;
  terrain: Terrain | null;
  stacks: Stack[];
}

export interface Player {
  guardian: { name: string; vitality: number; text: string };
  stones: number;
  hand: number;
  deck: number;
  top: string | null;
  discards: string[];
  unseen_discards: number;
  trophies: string[];
}

export interface Fighter {
  card: string;
  role: "command" | "primary" | "ranged" | "secondary" | "unplayed";
  fate: "standing" | "beaten" | "bribed";
  pressure: number;
}

export interface Side {
  count: number;
  line: Fighter[];
  front: number;
  aid: string[];
  chosen: boolean;
  waiting: string[] | null;
  pick: string | null;
}

export interface Battle {
  space: Space;
  attacker: number;
  stage: "command" | "primary" | "window" | "secondary" | "total" | "retreat";
  sides: Side[];
  strengths: number[] | null;
}

export interface Assault {
  attacker: number;
  count: number;
  facing: string | null;
  met: string[];
  beaten: string[];
  boost: number;
}

export interface View {
  seat: number | null;
  round: number;
  last_round: number;
  phase: "redraw" | "draw" | "organise" | "initiative" | "move" | "terrain";
  scores: number[];
  board: Place[];
  players: Player[];
  battle: Battle | null;
  assault: Assault | null;
  hand: string[];
  unseen_discards: string[];
  cards: Record<string, Face>;
}

export type Table = globalThis.Table<View>;
