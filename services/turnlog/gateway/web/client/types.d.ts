/** The client's interface. `turnlog schema --typescript` prints the types of each game. */

/** A game's types on a socket. Give `Sockets["tiles"]`, for example, from the generated module. */
export interface Game {
  command: any;
  state: State;
}

/** A match as one seat or a spectator sees it. A reply and an update both have this shape. */
export interface State {
  id: string | null;
  ok: boolean;
  error: Refusal | null;
  match: string | null;
  seat: number | null;
  version: number;
  head: string | null;
  status: string | null;
  waiting: number[];
  deadlines: (number | null)[];
  result: {
    ranks: number[] | null;
    scores: number[] | null;
    reason: string;
    teams?: number[] | null;
  } | null;
  game: string | null;
  seats: { player?: string | null; bot?: string | null }[] | null;
  banks: number[] | null;
  private: boolean;
  forced: boolean;
  /** For a seat that was handed over: its new player. */
  holder: string | null;
  /** The answers that the seat may fill in. `legal` ends with their examples. */
  forms: Form[];
  paused: boolean;
  voided: boolean;
  /** While a draw is on offer: the seat that offered it, and then those that have accepted. */
  draw: number[] | null;
  prompt: string | null;
  view: any;
  legal: any[];
  events: any[];
}

export interface Refusal {
  code: string;
  message: string;
  rule?: string | null;
}

export interface Update<G extends Game = Game> {
  type: "update";
  state: G["state"];
  game?: string | null;
  names?: string[] | null;
  /** The events, in words. */
  told?: string[] | null;
  /** Each of `legal`, in words. */
  labels?: string[] | null;
  /** The installation's time, against which to read the deadlines. */
  now?: number | null;
}

/** The gateway said no, or did not answer. In the second case the code is `unavailable`. */
export declare class Refused extends Error {
  constructor(refusal: Refusal, retryAfter?: number);
  code: string;
  rule: string | null;
  /** Whether the same request may succeed later. */
  passing: boolean;
  /** How many seconds the gateway asked us to wait. */
  retryAfter: number;
}

/** A token, or a function that gives the current one each time that the socket connects. */
export type Token = string | null | undefined | (() => string | null | undefined);

export interface Listeners<G extends Game = Game> {
  /** Called at once, after each change, and after each reconnection. Each event comes once. */
  onUpdate(update: Update<G>): void;
  /** Called with each move's outcome, including that of a move from the `outbox`. */
  onReply?(reply: G["state"]): void;
  /** While the error is `passing` the client keeps trying. Otherwise it has closed. */
  onTrouble?(error: Refused): void;
}

/** Options that the client does not use itself go to the gateway in the `follow` message. */
export interface FollowOptions<G extends Game = Game> extends Listeners<G> {
  /** The seat's token. Without one you are a spectator. */
  token?: Token;
  /** The first update has the events after this version. */
  since?: number;
  views?: boolean;
  words?: boolean;
  /** With false, updates have no `labels`, which costs the gateway less. Ask for those you show. */
  labels?: boolean;
  /** Called with whether each seat is connected: a few seconds after each connection or change. */
  onPresence?(connected: boolean[]): void;
  /** Where unanswered moves are kept, so that they outlast a reload. Give each seat its own key. */
  outbox?: {
    key: string;
    storage: {
      getItem(key: string): string | null;
      setItem(key: string, value: string): void;
      removeItem(key: string): void;
    };
  };
}

/** A socket that reconnects and resumes until it is closed or refused. */
export interface Following<G extends Game = Game> {
  /** The latest update. */
  readonly update: Update<G> | null;
  /** Whether any move is still unanswered. */
  readonly pending: boolean;
  readonly closed: boolean;
  /**
   * Makes a move exactly once. It resolves with the reply, whether the rules took the move or not,
   * and by then `update` shows the move. It rejects if the socket is closed first.
   * @param options.expect The version that the player saw: by default the latest update's, except
   *   for `Resign`. With null, the move answers whatever is asked when it arrives.
   */
  move(command: G["command"], options?: { expect?: number | null }): Promise<G["state"]>;
  /**
   * For a socket that follows with `labels: false`: the labels of these places in `legal`. It gives
   * null if a later update has come or is to come.
   * @param version The update's: by default the latest one's.
   */
  labels(choices: number[], version?: number): Promise<string[] | null>;
  /** As `labels`: what each would do, as a few words for each piece that it touches. */
  previews(choices: number[], version?: number): Promise<Record<string, string>[] | null>;
  /** As `labels`: the commands that would be legal after this one, where the game foretells them. */
  sequel(choice: number, version?: number): Promise<G["command"][] | null>;
  close(): void;
}

export interface Joining {
  invitation?: string | null;
  player_token?: string | null;
  brings?: object;
  /** This seat's part in the match's dice. By default it is random. */
  entropy?: string;
  /** A secret by which a join can be sent again. By default it is random. */
  attempt?: string;
}

export interface Seated {
  seat: number;
  token: string;
  commitment: string;
  head: string | null;
  /** Whether the player already had the seat, so that this entropy was not used. */
  resumed: boolean;
  entropy: string;
}

export interface RequestOptions {
  token?: string | null;
  method?: string;
  headers?: Record<string, string>;
  body?: any;
  signal?: AbortSignal;
}

/** Every `path` is below `/api/`. Each method rejects with `Refused`. */
export declare class Gateway {
  /** @param options.WebSocket For a runtime that has none of its own, such as Node before 22. */
  constructor(url: string | URL, options?: { WebSocket?: new (url: string) => any });
  /** One request, for a route whose body or answer is not JSON. */
  request(path: string, options?: RequestOptions): Promise<Response>;
  /** One request in JSON. It posts the body if there is one, and otherwise gets. */
  call<Answer = any>(path: string, body?: object | null, token?: string | null): Promise<Answer>;
  /** Posts a command's envelope, with an `id` if it has none, and resends it under that id. */
  send<Reply = any>(path: string, envelope: object, token?: string | null): Promise<Reply>;
  /** Takes a seat. If the answer is lost it asks again, and gets the same seat. */
  join(match: string, joining: Joining): Promise<Seated>;
  follow<G extends Game = Game>(match: string, options: FollowOptions<G>): Following<G>;
  /** Follows the token's own player: their seeks, their matches and their collections. */
  followMe(
    token: Token,
    listeners: Listeners,
  ): Omit<Following, "move" | "pending" | "labels" | "previews" | "sequel">;
  /**
   * Follows a tournament. Every update has its whole `view`, and one may stand for several changes.
   * @param options.token A player's, which is needed only where sign-in is required.
   */
  followTournament(
    tournament: string,
    options: Listeners & { token?: Token },
  ): Omit<Following, "move" | "pending" | "labels" | "previews" | "sequel">;
}

/** 128 random bits in hex, fit for an id or for entropy. */
export declare function randomHex(): string;

/** An answer that cannot be listed. Send its `example` with your own values in the `blanks`. */
export interface Form {
  example: { type: string; [field: string]: unknown };
  blanks: Record<
    string,
    {
      type: "Number" | "Words" | "Several";
      least: number;
      most: number;
      of?: (number | string)[];
      labels?: string[];
      samples?: string[];
    }
  >;
}
