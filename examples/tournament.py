"""A Swiss for six players who move at random. The service pairs them and keeps the standings.

TURNLOG_REDIS=$(turnlog url) python examples/tournament.py NAME
"""

import asyncio
import os
import random
import sys

from turnlog.client import Client

PLAYERS = ("north", "east", "south", "west", "up", "down")


async def take_part(client: Client, cup: str, player: str) -> None:
    async for now in client.follow_tournament(cup):
        for pairing in now.view["pairings"]:
            if pairing["playing"] and player in pairing["players"]:
                match, seat = pairing["match"], pairing["players"].index(player)
                await client.send(match, {"type": "JoinMatch", "player": player}, seat=seat)
                async for turn in client.follow(match, seat):
                    if turn.legal:
                        move = random.choice(turn.legal)
                        await client.send(match, move, seat=seat, expect=turn.version)


async def main(cup: str = "cup", namespace: str = "turnlog") -> None:
    create = {"type": "CreateTournament", "game": "tiles", "format": "swiss", "rounds": 2}
    entries = [{"type": "EnterTournament", "player": player} for player in PLAYERS]
    async with Client(os.environ["TURNLOG_REDIS"], namespace=namespace) as client:
        # With the same ids, a second run goes on from where the first one stopped.
        for step, command in enumerate([create, *entries, {"type": "StartTournament"}]):
            (await client.send_tournament(cup, command, id=f"step-{step}")).unwrap()
        await asyncio.gather(*(take_part(client, cup, player) for player in PLAYERS))
        for each in (await client.send_tournament(cup, {"type": "Observe"})).view["standings"]:
            print(f"{each['rank']}. {each['player']}: {each['points']}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
