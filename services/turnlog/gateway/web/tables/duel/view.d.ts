/** The parts of duel's view that its table reads. */

export type Stat = "hp" | "eg" | "attack" | "defence" | "arcane" | "wisdom" | "breach";
export type Stats = Record<Stat, number>;

export interface Move {
  name: string;
  style: "physical" | "magical" | "status";
  element: string;
  cost: number;
  power: number;
  text: string;
}

export interface Face {
  name: string;
  kind: string;
  types: string[];
  cost: number;
  value: number;
  text: string;
  /** Null unless it is a monster or a hero. */
  stats: Stats | null;
  weak: string[];
  resists: string[];
  moves: Move[];
}

/** Names a fighter, even once it has left the field. */
export interface Who {
  id: number;
  card: string;
}

export interface Bonus {
  stat: Stat;
  amount: number;
  this_turn: boolean;
}

export interface Fighter extends Who {
  hp: number;
  eg: number;
  stats: Stats;
  tapped: boolean;
  equipment: string[];
  bonuses: Bonus[];
}

/** `hand` and `secrets` are null for all but their owner. */
export interface Side {
  deck_size: number;
  shields: number;
  hand_size: number;
  hand: string[] | null;
  energy: string[];
  tapped: string[];
  field: Fighter[];
  spells: string[];
  face_down: number;
  secrets: string[] | null;
  sprung: string[];
  terrain: string | null;
  graveyard: string[];
}

export interface Action {
  kind: "summon" | "spell" | "move" | "attack" | "secret";
  seat: number;
  card: string;
  actor: Who | null;
  target: Who | null;
  move: string | null;
}

export interface View {
  turn: number;
  to_move: number;
  sides: Side[];
  spare: Record<string, number> | null;
  /** Oldest first. */
  pending: Action[];
  verdict: { winner: number } | null;
  cards: Record<string, Face>;
}

export type Table = globalThis.Table<View>;
