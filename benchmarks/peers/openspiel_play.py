"""Random play, listing the legal moves, of an OpenSpiel game: `openspiel_play.py GAME SECONDS`."""

import json
import random
import sys
import time

import open_spiel.python.games  # noqa: F401 - registers the games that are written in Python
import pyspiel

if __name__ == "__main__":
    game, whims, moves = pyspiel.load_game(sys.argv[1]), random.Random(1), 0
    start = time.perf_counter()
    while (spent := time.perf_counter() - start) < float(sys.argv[2]):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(whims.choice(state.legal_actions()))
            moves += 1
    print(json.dumps({"moves_per_s": moves / spent}))
