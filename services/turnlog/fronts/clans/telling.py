"""A sentence for each event worth telling."""

from collections.abc import Sequence

from turnlog.fronts.clans.words import group_name, soldier_name, spot, tile_name
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.content import faces
from turnlog_domain.games.clans.state import Fighter
from turnlog_domain.games.clans.view import View
from turnlog_domain.kernel import Event

_FINDS = {
    "empty": "nothing",
    "deposit": "a deposit of gold",
    "foundation": "a foundation",
    "event": "something unexpected",
}
_RESULTS = {
    "attacker_won": "{attacker} wins the battle at {spot}.",
    "defender_won": "{defender} holds {spot}, and the attackers are no more.",
    "retreated": "{attacker} retreats from {spot}.",
    "undecided": "The last round ends, and {attacker} falls back from {spot}.",
}


def tell(event: Event, view: View, names: Sequence[str]) -> str | None:
    """Sentences call the seats by their clans' names alone."""
    names = [clan.name for clan in view.clans]
    return (
        _of_the_match(event, names)
        or _of_mining(event, view, names)
        or _of_growing(event, view, names)
        or _of_fighting(event, view, names)
    )


def _of_the_match(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.ClanSettled(seat, _, fortress, _, faction, traits):
            told = f" ({'; '.join(map(faces.trait_text, traits))})" if traits else ""
            return f"{names[seat]} of the {faction}{told} settles at {spot(fortress)}."
        case events.FirstClanDrawn(seat):
            return f"The lot falls on {names[seat]} to begin."
        case events.TurnBegan(seat, turn):
            return f"Turn {turn}: {names[seat]}."
        case events.ClanEliminated(seat, by):
            if by is None:
                return f"{names[seat]} is out."
            return f"{names[by]} takes the fortress, and {names[seat]} is out."
        case events.TurnLimitReached():
            return "The last turn is over, and points decide."
    return None


def _of_mining(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.TeamArrived(seat, team):
            return f"{names[seat]}'s team {team} is ready in the fortress."
        case events.GroupMoved(seat, group, path):
            return f"{names[seat]} moves {_group(view, group)} to {spot(path[-1])}."
        case events.TileRevealed(seat, _, cell, find):
            return f"{names[seat]} finds {_FINDS[find]} at {spot(cell)}."
        case events.EventDrawn(_, name, text):
            return f"{name}: {text}"
        case events.TeamLost(seat, team):
            return f"{names[seat]}'s team {team} is lost."
        case events.GoldTaken(seat, _, cell, gold):
            return f"{names[seat]} takes {gold} gold from the deposit at {spot(cell)}."
        case events.MineFounded(seat, _, cell):
            return f"{names[seat]} founds a mine at {spot(cell)}."
        case events.FoundationClaimed(seat, cell):
            return f"{names[seat]} claims the foundation at {spot(cell)}."
    return None


def _of_growing(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.IncomePaid(seat, gold):
            return f"{names[seat]} collects {gold} gold."
        case events.BuildingRaised(seat, cell, building, cost):
            what = tile_name(building)
            article = "an" if what[0] in "AEIOU" else "a"
            return f"{names[seat]} builds {article} {what} at {spot(cell)} for {cost} gold."
        case events.BuildingUpgraded(seat, cell, building, cost):
            what = f"{tile_name(building)} at {spot(cell)}"
            return f"{names[seat]} upgrades its {what} for {cost} gold."
        case events.MaxHpChanged(seat, kind, change):
            return f"{change:+} maximum HP for each {kind} of {names[seat]}."
        case events.SquadFormed(seat, squad, _, cell):
            return f"{names[seat]} forms squad {squad} at {spot(cell)}."
        case events.SoldierRecruited(seat, squad, soldier, kind, _, cost):
            return f"{names[seat]} recruits {kind} {soldier} into squad {squad} for {cost} gold."
        case events.GroupHealed(seat, group, hp):
            return f"The wounded of {names[seat]}'s {_group(view, group)} heal up to {hp} HP."
        case events.TileSeized(seat, cell, loser, was):
            deed = "takes over" if was in ("mine", "foundation") else "razes"
            return f"{names[seat]} {deed} {names[loser]}'s {tile_name(was)} at {spot(cell)}."
    return None


def _of_fighting(event: Event, view: View, names: Sequence[str]) -> str | None:
    def who(fighter: Fighter) -> str:
        return f"{names[fighter.seat]}'s {soldier_name(fighter)}"

    match event:
        case events.BattleBegan(cell, (attacker, defender)):
            return f"{names[attacker]} attacks {names[defender]} at {spot(cell)}."
        case events.RoundBegan(number):
            return f"Round {number}."
        case events.TacticAdopted(seat):
            return f"{names[seat]} leaves the battle to the default tactic."
        case events.SoldierStruck(_, striker, target, damage):
            return f"{who(striker)} strikes {who(target)} for {damage}."
        case events.SoldierSplashed(target, damage):
            return f"The blast hits {who(target)} for {damage}."
        case events.SoldierGuarded(soldier):
            return f"{who(soldier)} guards."
        case events.SoldierHealed(priest, target, hp):
            whom = "itself" if target.id == priest.id else soldier_name(target)
            return f"{who(priest)} heals {whom} by {hp} HP."
        case events.SoldierFell(soldier):
            return f"{who(soldier)} falls."
        case events.BattleResolved(cell, (attacker, defender), _, result):
            sides = {"attacker": names[attacker], "defender": names[defender]}
            return _RESULTS[result].format(spot=spot(cell), **sides)
        case events.TileTaken(seat, group, cell):
            return f"{names[seat]}'s {_group(view, group)} takes {spot(cell)}."
    return None


def _group(view: View, number: int) -> str:
    """Says "team" or "squad" if the group is still in the view, since events do not say which."""
    return next((group_name(each) for each in view.groups if each.id == number), f"group {number}")
