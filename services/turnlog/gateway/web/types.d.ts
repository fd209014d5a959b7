/** A view, a command or an event. Its shape is the game's: `turnlog schema` describes it. */
type Json = any;

type Child = Node | string | number | null | undefined | false | Child[];

/** All that a game's table gets. It holds no rules: what may be clicked comes from `legal`. */
interface Table<View = Json, Memory = Json> {
  view: View;
  /** Null for a spectator. */
  seat: number | null;
  /** One may be "You", so put no verb after a name that would have to agree with it. */
  names: string[];
  waiting: number[];
  legal: Json[];
  /** The events that led to this view, as this viewer sees them. */
  events: Json[];
  /** Whether they are drawn for the first time. Each click draws them again. */
  fresh: boolean;
  /** Whether this view does not follow from the last one drawn, as when a replay is wound. */
  jumped?: boolean;
  /** What one drawing hands on to the next. It starts empty for each match and viewer. */
  memory: Partial<Memory>;
  /** The keys clicked so far towards a command. */
  chosen: string[];
  /** The legal commands that those clicks still allow. */
  candidates: Json[];
  /** Once a tentative command is chosen, those that would then be legal. A click makes them candidates. */
  sequel: Json[];
  /** Each of the candidates in words. */
  labels: string[];
  /** Shows this text, always in sight, until the next drawing. */
  hint(text: string): void;
  /**
   * Ties an element to a key of `paths`. When a click on it leads somewhere it gets the class
   * `can` (starts a command), `target` (continues one) or `chosen`, and works by keyboard.
   */
  pick<E extends Element>(element: E, key: string, label: string): E;
  /** Has this element animated when it arrives, moves or changes from one position to the next. */
  piece<E extends Element>(element: E, piece: Piece): E;
  /**
   * Makes this box the table's map, whose one child zooms and pans. Give the box a height of its own.
   * @param subject A selector for where the action is. The map goes there whenever that changes.
   */
  map(box: HTMLElement, subject?: string): HTMLElement;
  /** The buttons that zoom the map, for the table to place. */
  zoomButtons(): Element;
  /** Shows this text in the help panel when the element is hovered, focused or tapped. */
  explain<E extends Element>(element: E, text: string): E;
  /** As `explain`, and Tab stops there too, except during a choice, when it seeks the targets. */
  readable<E extends Element>(element: E, text: string): E;
  /** As `readable`, for a picture: screen readers announce the text in place of its content. */
  labelled<E extends Element>(element: E, text: string): E;
}

/** What is, or holds, something that can be clicked never moves. To have it slide, mark a part of it. */
interface Piece {
  /** It fades in when this is new. */
  id: string;
  /** It slides when this changes. */
  at?: string;
  /** The id of a piece in the last position, from which it slides. */
  from?: string;
  /** It turns over when this changes. */
  face?: string | number;
  /** It flashes when this changes. */
  state?: string | number;
}

/** What a game's table.js exports. */
interface TableModule {
  /** A box that is given a name in `data-scroll` keeps its scroll from one drawing to the next. */
  render(table: Table): Element;
  /**
   * The ways to give a command by clicking, each a list of keys. With none it becomes a button.
   * If clicks fit several commands, those are offered as buttons.
   */
  paths(command: Json, view: Json): string[][];
  /** A few short sentences that let a newcomer start. */
  primer: string[];
  /**
   * Whether this command stays in the browser once its path is clicked, until it is confirmed: by
   * its button, or by all the clicks of a command in its `sequel`, which is then sent too.
   */
  isTentative?(command: Json): boolean;
  /** Whether the front's `preview` of this command is written on the pieces, once it is begun. */
  hasPreview?(command: Json): boolean;
  /** If this command is plainly a waste, the question to ask before it is sent. */
  caution?(command: Json, asked: Pick<Table, "view" | "legal">): string | undefined;
  /** Why this key cannot be clicked now, if the view shows it, as in "it is tapped." */
  obstacle?(key: string, table: Pick<Table, "view" | "chosen">): string | undefined;
  /** A card of a player's collection, in a game that has them, drawn and in a few words. */
  collectible?(card: Json): { picture: Child; text: string };
  /** A whole card for the builder and the reference, from the `face` of the front's entry. */
  portrait?(face: Json): Element;
}

/** Where a stage asks about the legal commands, by their places. Null means that it is too late. */
interface Source {
  labels(places: number[]): Promise<string[] | null>;
  previews(places: number[]): Promise<Record<string, string>[] | null>;
  sequel(place: number): Promise<Json[] | null>;
}

interface Result {
  ranks: number[] | null;
  scores: number[] | null;
  teams?: number[];
  reason: string;
}

interface Refusal {
  code: string;
  message: string;
  rule?: string | null;
}

interface Update {
  game: string;
  names: string[];
  told: string[];
  labels: string[];
  now: number;
  state: {
    version: number;
    head: string;
    status: string;
    waiting: number[];
    deadlines: (number | null)[];
    result: Result | null;
    banks?: number[];
    paused?: boolean;
    private?: boolean;
    forced?: boolean;
    forms?: import("./client/types.js").Form[];
    voided?: boolean;
    draw?: number[] | null;
    seats: { player?: string | null; bot?: string | null }[];
    events: Json[];
    view: Json;
    prompt: string | null;
    legal: Json[];
  };
}

/** A log as some viewers saw it. A frame's `views` and `events` are in the order of `viewers`. */
interface Replay {
  game: string;
  names: string[];
  viewers: (number | null)[];
  verdict: { match: string; status: string; message: string; proof: string | null };
  /** How many frames there are in all. `frames` holds a run of them. */
  length: number;
  frames: { version: number; waiting: number[]; views: Json[]; events: Json[][]; told: string[] }[];
}

/** What this browser keeps of a match that it plays in. */
interface Kept {
  commitment: string;
  /** Whether the commitment came only after our entropy was sent. */
  late?: boolean;
  /** `resumed`: the seat had been taken before. Older records have only `byName`: it may have been. */
  seats: Record<
    string,
    { token: string; entropy: string; brings?: Json; resumed?: boolean; byName?: boolean }
  >;
  invitations: Record<string, string>;
  receipts: Record<string, string>;
  /** The names that were typed for the seats on this device. */
  names: Record<string, string>;
  /** When it was created or joined here, in epoch milliseconds. */
  at?: number;
  /** If it was created here: what was asked for, and the token that cancels it. */
  plan?: Plan;
  host?: string;
  /** The match of which it is a rematch. */
  follows?: string;
  /** The player's rating when this browser first saw it running. */
  before?: { rating: number; matches: number };
  /** Its last line in the lobby. */
  summary?: Summary;
  /** Whether it was seen to end, or the site no longer has it. The record may then be pruned. */
  ended?: boolean;
}

/** `POST /api/matches/ID/invitation`. */
interface Invited {
  created: Json;
  seats: Update["state"]["seats"];
  host: string | null;
  expires: number | null;
}

/** A match to create. `who` is "here", "friend" or a bot's name. */
interface Plan {
  game: string;
  seats: { who: string; brings: Json; name?: string }[];
  options?: Json;
  clock?: Json;
  pack?: string | null;
  private?: boolean;
}

/** A match in a list. */
interface Summary {
  match: string;
  game: string;
  status: string;
  players: (string | null)[];
  bots: (string | null)[];
  result: Result | null;
  waiting?: number[];
  left?: { seat: number; player: string | null }[];
  labels?: Record<string, string>;
  created?: number;
  pool?: string;
  private?: boolean;
  paused?: boolean;
  voided?: boolean;
}

/** One of `GET /api/games`. `options` and `seat` are JSON Schemas. */
interface GameInfo {
  name: string;
  summary: string;
  seats: number[];
  bots: string[];
  packs: string[];
  /** The clocks to offer. The first is the usual one. */
  clocks: Json[];
  options: Json;
  seat: Json;
  ready: Record<string, string[] | undefined>;
}

/** A card, a unit or anything else in a game's reference. */
interface Entry {
  name: string;
  text: string;
  tags: string[];
  cost: number | null;
  measure: string;
  face: Json;
}

/** One of `GET /api/games/NAME/pictures`: a scenario, as one seat sees it. */
interface Picture {
  seat: number;
  names: string[];
  moments: { view: Json; waiting: number[]; events: Json[]; told: string[] }[];
}

/** `GET /api/games/NAME`. */
interface GameDetails {
  rules_html: string | null;
  field: string | null;
  cards: Entry[];
  glossary: Entry[];
  choices: Record<string, string[] | undefined>;
  modes: { options: Json; seats: number }[];
}

/** `POST /api/games/NAME/check`. */
interface Checked {
  faults: string[];
  cards: string[];
  ready: Record<string, string[]>;
  extras: Record<string, Json>;
  named: string | null;
  budget: number | null;
  text: string | null;
}

/** A deck or an army, with the options that it was built for. */
interface SavedList {
  brings: Json;
  options: Json;
}

/** What a player sees of themself. Each `Collection` is under its game's name. */
interface OwnView {
  name: string | null;
  matches: string[];
  seeks: { game: string; pool: string | null; clock: Json }[];
  /** After a no-show, the time before which the player is not paired. */
  wait_until?: number;
  lists?: (SavedList & { game: string; name: string; version: number })[];
  [game: string]: Json;
}

interface Collection {
  level: number;
  experience: number;
  next_level_at: number | null;
  cards: Json[];
  decks: Record<string, string[]>;
  last_reward: { match: string; experience: number; cards: Json[] } | null;
  daily_limit?: { matches: number; until: number };
}
