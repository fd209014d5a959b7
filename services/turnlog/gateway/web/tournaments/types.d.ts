/** A tournament, as its view and its row in the list both have it. */
interface TournamentFacts {
  title: string | null;
  game: string;
  format: "swiss" | "round_robin" | "knockout";
  best_of: number;
  pool: string | null;
  status: "open" | "playing" | "finished" | "aborted";
  paused: boolean;
  round: number;
  rounds: number;
  starts_at: number | null;
}

interface TournamentSummary extends TournamentFacts {
  tournament: string;
  players: number;
}

interface TournamentView extends TournamentFacts {
  sit_seconds: number;
  capacity: number;
  note: string | null;
  pairings: TournamentPairing[];
  earlier: TournamentPairing[][];
  standings: {
    player: string;
    rank: number;
    points: number;
    buchholz: number;
    sonneborn_berger: number;
    withdrawn: boolean;
  }[];
}

interface TournamentPairing {
  board: number;
  players: string[];
  match: string | null;
  matches: string[];
  playing: boolean;
  score: number[];
  points: number[] | null;
  through: string | null;
}
