// Plays Tiles against a bot, from an origin of its own. docs/javascript.md says how to run it.

import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { type Following, Gateway, type Seated, type Update } from "turnlog-client";
import type { Sockets } from "../turnlog.js";

type Tiles = Sockets["tiles"];
type Seat = Seated & { match: string };

const site = new URLSearchParams(location.search).get("gateway") ?? "http://127.0.0.1:8390";
const gateway = new Gateway(site);

async function sitDown(): Promise<Seat> {
  const wanted = { game: "tiles", seats: [{}, { bot: "greedy" }] };
  const { match, invitations } = await gateway.call("matches", wanted);
  return { match, ...(await gateway.join(match, { invitation: invitations[0] })) };
}

function Table({ match, token }: Seat) {
  const [table, setTable] = useState<Following<Tiles>>();
  const [update, setUpdate] = useState<Update<Tiles>>();
  const [trouble, setTrouble] = useState<string>();
  useEffect(() => {
    const following = gateway.follow<Tiles>(match, {
      token,
      onUpdate(update) {
        setUpdate(update);
        setTrouble(undefined);
      },
      onReply: (reply) => setTrouble(reply.error?.message),
      onTrouble: (error) => setTrouble(error.message),
    });
    setTable(following);
    return () => following.close();
  }, [match, token]);
  if (!update) return <p>{trouble ?? "Connecting…"}</p>;
  const { view, legal, prompt, result, version } = update.state;
  return (
    <>
      <h1>{result ? `You came in place ${result.ranks?.[0]}` : (prompt ?? "Waiting…")}</h1>
      <p role="status">{trouble ?? update.told?.at(-1)}</p>
      <p>Scores: {view?.scores.join(" to ")}</p>
      {legal.map((command, at) => (
        <button
          key={JSON.stringify(command)}
          type="button"
          onClick={() => table?.move(command, { expect: version })}
        >
          {update.labels?.[at]}
        </button>
      ))}
    </>
  );
}

const root = createRoot(document.getElementById("page") as HTMLElement);
sitDown().then(
  (seat) => root.render(<Table {...seat} />),
  (error) => root.render(<p role="alert">{error.message}</p>),
);
