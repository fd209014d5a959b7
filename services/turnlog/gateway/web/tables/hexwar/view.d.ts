/** As much of hexwar's view as the table reads. docs/rules/hexwar.md explains the terms. */

import type { Report } from "./reports.js";

/** A column's letter and a row's number, such as "E5". */
export type Hex = string;
export type Facing = "east" | "south-east" | "south-west" | "west" | "north-west" | "north-east";

export interface Squad {
  id: number;
  seat: number;
  profile: string;
  pieces: number;
  facing: Facing;
  /** Lead first. Empty before the squad deploys, and once it is gone. */
  hexes: Hex[];
  /** The pieces in each hex. A behemoth of several hexes has the one entry. */
  stacks: number[];
  /** What the piece that dies next has left. */
  health: number;
  wounds: number;
  acted: boolean;
  conduct: "ran" | "charged" | "withdrew" | "stumbled" | null;
  engaged: number[];
  charms: { name: string; stat: string; by: number; turns: number }[];
}

/** A number that has its default value is left out, here and in a profile. */
export interface Weapon {
  attacks?: number;
  hit?: number;
  range?: number;
  piercing?: number;
  might?: number;
  damage?: number;
}

export interface Profile {
  role: "line" | "elite" | "general" | "behemoth";
  move: number;
  health: number;
  toughness: number;
  morale: number;
  melee: Weapon;
  shot?: Weapon;
  pieces?: number;
  traits?: string[];
  shield?: number;
  armour?: number;
  ward?: number;
  spells?: string[];
}

export interface Army {
  faction: string;
  command_points: number;
  skills: { skill: { name: string; cost: number }; text: string }[];
}

export interface Terrain {
  name: string;
  text: string;
}

export interface View {
  round: number;
  rounds: number;
  active: number;
  phase: string;
  task: { type: string; squad: number; to?: Hex; target?: number | null } | null;
  dying: { squad: number } | null;
  ending: string | null;
  scores: number[];
  armies: Army[];
  squads: Squad[];
  footprints: Partial<Record<Facing, Hex[]>>;
  map: { name: string; rows: string[]; zone: number };
  legend: Record<string, Terrain>;
  profiles: Record<string, { profile: Profile; cost: number; text: string }>;
  spells: Record<string, { spell: { number: number }; text: string }>;
}

export interface Memory {
  reports: Report[];
  /** Whether the field has had its first scroll, to the middle. */
  centred: boolean;
}

export type Table = globalThis.Table<View, Memory>;

/** Puts a squad's profile on the card. */
export type Inspect = (squad: Squad) => void;
