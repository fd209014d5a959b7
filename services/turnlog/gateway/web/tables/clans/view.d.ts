/** The view of clans, as docs/rules/clans.md describes it. */

export type Cell = [row: number, column: number];
export type Phase = "miners" | "buildings" | "army";
export type Kind = "miner" | "warrior" | "crossbowman" | "berserker" | "engineer" | "priest";
export type Terrain = "empty" | "deposit" | "foundation" | "mine" | "fortress";
export type Building =
  "barracks" | "inn" | "crossbow_hall" | "berserker_hall" | "workshop" | "forge" | "infirmary";

export interface Tile {
  cell: Cell;
  kind: Terrain | Building;
  owner: number | null;
  /** Above 0 only for a building. */
  level: number;
}

export interface Soldier {
  id: number;
  kind: Kind;
  hp: number;
  max_hp: number;
}

export interface Fighter {
  seat: number;
  id: number;
  kind: Kind;
}

export interface Group {
  id: number;
  seat: number;
  cell: Cell;
  team: boolean;
  soldiers: Soldier[];
  steps: number;
  took_gold: boolean;
  barracks: Cell | null;
  places: number;
}

export interface Clan {
  name: string;
  faction: string | null;
  fortress: Cell;
  gold: number;
  mines: number;
  soldiers: number;
  inn_seats: number;
}

export interface Battle {
  cell: Cell;
  attacker: number;
  defender: number;
  round: number;
  rounds: number;
  /** Who has yet to act in this round. The first is acting now. */
  queue: Fighter[];
  guarding: number[];
  on_tactic: number[];
}

export interface Own {
  advantages: string[];
  drawbacks: string[];
  income: number;
  build_costs: Record<Building, number>;
  upgrade_costs: Record<Building, number>;
  recruit_costs: Partial<Record<Kind, number>>;
}

export interface SoldierFace {
  kind: Kind;
  hp: number;
  initiative: number;
  damage: [least: number, most: number];
  text: string;
}

export interface BuildingFace {
  kind: Building;
  name: string;
  text: string;
}

export interface View {
  seat: number | null;
  size: number;
  turn: number;
  turns: number | null;
  to_move: number;
  phase: Phase | null;
  recruited: boolean;
  /** The revealed tiles. Every other tile is in the fog. */
  board: Tile[];
  groups: Group[];
  clans: Clan[];
  out: number[];
  scores: number[];
  battle: Battle | null;
  own: Own | null;
  catalogue: {
    soldiers: SoldierFace[];
    buildings: BuildingFace[];
    points: { mine: number; building_level: number; soldier: number; gold_per_point: number };
  };
}

export interface Memory {
  /** The spot that the map was last centred on. */
  subject: string;
}

export type Table = globalThis.Table<View, Memory>;
