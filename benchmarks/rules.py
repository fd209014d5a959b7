"""The rules, the audit and the fold, on one core with no server: `python -m benchmarks.rules`."""

import statistics
import time

from benchmarks.rig import in_ms, show
from benchmarks.workload import KEY, Script, plain_tiles, rate
from tests.support.logs import verdict_on
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog_domain.bots.choose import RandomBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.kernel import Dice, Table
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import dice_key
from turnlog_domain.kernel.log.seal import holds
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.seating import lay


def moves_a_second(scripts: list[Script], seconds: float) -> float:
    """Checking and playing each move. The deal and the opening take time but count as no move."""
    first = scripts[0].trial
    game, setup, seats = first.game, first.match.setup(), [first.game.seat_type()] * 2
    ready = {
        id(script): (
            dice_key(bytes.fromhex(script.trial.match.header.secret), ["", ""]),
            [(c.seat, c.command) for c in map(first.match.codec.commit, script.trial.lines[1:])],
        )
        for script in scripts
    }

    def play(script: Script) -> int:
        key, commands = ready[id(script)]
        table = Table(game, game.initial(setup), Dice(key, 1))
        game.start(table, seats)
        table.advance()
        for seat, command in commands:
            assert table.objection(seat, command) is None
            table.play(seat, command)
        assert table.over
        return len(script.moves)

    return rate(play, scripts, seconds)


def audited_a_second(scripts: list[Script], seconds: float) -> float:
    """From the exported text to the verdict."""
    texts = {id(script): script.trial.log().text() for script in scripts}

    def check(script: Script) -> int:
        assert verdict_on(texts[id(script)]).ok
        return len(script.moves)

    return rate(check, scripts, seconds)


def folded_a_second(scripts: list[Script], seconds: float) -> float:
    """Events, from their stored bytes to the state."""
    decode = scripts[0].trial.match.codec.commit
    counts = {id(s): sum(len(decode(line).events) for line in s.trial.lines) for s in scripts}

    def fold(script: Script) -> int:
        live = script.trial.match
        Match(live.header, live.game, live.content).read(script.trial.lines)
        return counts[id(script)]

    return rate(fold, scripts, seconds)


def parts(scripts: list[Script]) -> dict[str, float]:
    """Microseconds a match for the fold, the audit and their largest parts, each at its best."""
    live = scripts[0].trial.match
    commits = {id(each): list(map(live.codec.commit, each.trial.lines)) for each in scripts}

    def decode(script: Script) -> int:
        list(map(live.codec.commit, script.trial.lines))
        return 1

    def chain(script: Script) -> int:
        for commit in commits[id(script)]:
            live.chain.link(commit.head, canonical(commit))
        return 1

    def seal(script: Script) -> int:
        last = commits[id(script)][-1]
        live.chain.link(KEY(last.head).key, canonical(last))
        return 1

    def check_seal(script: Script) -> int:
        holds((last := commits[id(script)][-1]).seal, last.head)
        return 1

    moves = statistics.fmean(len(each.moves) for each in scripts)
    events = statistics.fmean(sum(len(c.events) for c in each) for each in commits.values())
    matches_a_second = {
        "fold": lambda: folded_a_second(scripts, 0.1) / events,
        "its_decoding": lambda: rate(decode, scripts, 0.1),
        "audit": lambda: audited_a_second(scripts, 0.1) / moves,
        "its_rules": lambda: moves_a_second(scripts, 0.1) / moves,
        "its_encoding_and_mac": lambda: rate(chain, scripts, 0.1),
        "its_seal": lambda: rate(check_seal, scripts, 0.1),
        "sealing": lambda: rate(seal, scripts, 0.1),
    }
    rounds = [{name: each() for name, each in matches_a_second.items()} for _ in range(10)]
    return {name: 1e6 / max(each[name] for each in rounds) for name in matches_a_second}


def random_play(name: str, seconds: float) -> float:
    """Commands a second, with `legal` listed for each."""
    game = catalog.game_named(name)
    setup = lay(game, catalog.shipped_pack(game), None, None)
    seats, bots = [game.seat_type()] * setup.seats, [RandomBot()] * setup.seats
    commands, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        commands += play_out(game, setup, seats, bots, str(commands))[1]
    return commands / spent


def hexwar_legal() -> dict[str, float]:
    times = []
    for seed in range(5):
        trial = Trial(catalog.game_named("hexwar"), {"points": 3500}, 2, str(seed))
        for seat in trial.questions():
            start = time.perf_counter()
            legal = trial.match.ask(seat)[1]
            times.append(time.perf_counter() - start)
            trial.send(seat, trial.dice.pick(legal))
    return in_ms(times) | {"samples": len(times)}


def audit_growth() -> dict[str, float]:
    """Microseconds a commit, for clans logs of two lengths."""
    trial, figures = Trial(catalog.game_named("clans"), {"turns": None}, 2, "long"), {}
    for seat in trial.questions():
        table = trial.match.table()
        trial.send(seat, table.question(seat).default(table.state, seat))
        if len(trial.lines) in (2000, 20_000 - 1):
            text, start = trial.log().text(), time.perf_counter()
            assert verdict_on(text).status == "incomplete"
            figures[f"at_{len(trial.lines)}"] = (
                1e6 * (time.perf_counter() - start) / len(trial.lines)
            )
            if len(figures) == 2:
                break
    return figures


if __name__ == "__main__":
    scripts = plain_tiles()
    measures = {"rules": moves_a_second, "audit": audited_a_second, "fold": folded_a_second}
    show("plain tiles, a second", {name: each(scripts, 2) for name, each in measures.items()})
    show("plain tiles, microseconds a match", parts(scripts))
    show("random play, commands a second", {name: random_play(name, 2) for name in catalog.games()})
    show("hexwar at 3500 points, `legal`", hexwar_legal())
    show("audit, microseconds a commit", audit_growth())
