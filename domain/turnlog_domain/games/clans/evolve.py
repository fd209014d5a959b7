"""How each event changes the state."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import DEPOSIT, EMPTY, UNOWNED_FOUNDATION, Tile
from turnlog_domain.games.clans.rules.estate import TOP_LEVEL
from turnlog_domain.games.clans.state import Battle, Clan, Fighter, Group, Soldier, State
from turnlog_domain.kernel import Fold, known

fold = Fold[State]()
fold.ignore(events.EventDrawn)


@fold.on(events.ClanSettled)
def clan_settled(state: State, event: events.ClanSettled) -> None:
    state.clans.append(Clan(event.name, event.fortress, event.faction, event.traits, event.gold))
    state.tiles[event.fortress] = Tile("fortress", event.seat)


@fold.on(events.FirstClanDrawn)
def first_clan_drawn(state: State, event: events.FirstClanDrawn) -> None:
    state.first = event.seat


@fold.on(events.TurnBegan)
def turn_began(state: State, event: events.TurnBegan) -> None:
    state.to_move = event.seat
    state.turn = event.turn
    state.recruited = False


@fold.on(events.IncomePaid)
def income_paid(state: State, event: events.IncomePaid) -> None:
    state.clans[event.seat].gold += event.gold


@fold.on(events.TeamArrived)
def team_arrived(state: State, event: events.TeamArrived) -> None:
    miner = Soldier(event.soldier, "miner", event.hp, event.hp)
    fortress = state.clans[event.seat].fortress
    state.groups[event.group] = Group(event.group, event.seat, fortress, True, [miner])
    state.next_group = event.group + 1
    state.next_soldier = event.soldier + 1


@fold.on(events.PhaseBegan)
def phase_began(state: State, event: events.PhaseBegan) -> None:
    state.phase = event.phase
    for group in state.groups_of(event.seat):
        group.steps = event.steps if group.team == (event.phase == "miners") else 0


@fold.on(events.TurnEnded)
def turn_ended(state: State, event: events.TurnEnded) -> None:
    state.phase = None
    for group in state.groups_of(event.seat):
        group.steps = 0


@fold.on(events.GroupMoved)
def group_moved(state: State, event: events.GroupMoved) -> None:
    group = state.groups[event.group]
    group.cell = event.path[-1]
    group.steps -= len(event.path)


@fold.on(events.TileRevealed)
def tile_revealed(state: State, event: events.TileRevealed) -> None:
    clan = state.clans[event.seat]
    clan.reveals += 1
    if event.find == "foundation":
        clan.foundations_found += 1
        state.tiles[event.cell] = Tile("foundation", event.seat)
    else:
        state.tiles[event.cell] = DEPOSIT if event.find == "deposit" else EMPTY
    if event.find != "empty":
        state.groups[event.group].steps = 0


@fold.on(events.GoldChanged)
def gold_changed(state: State, event: events.GoldChanged) -> None:
    state.clans[event.seat].gold += event.change


@fold.on(events.TeamWounded)
def team_wounded(state: State, event: events.TeamWounded) -> None:
    state.groups[event.group].soldiers[0].hp -= event.damage


@fold.on(events.TeamLost)
def team_lost(state: State, event: events.TeamLost) -> None:
    del state.groups[event.group]


@fold.on(events.TeamSentHome)
def team_sent_home(state: State, event: events.TeamSentHome) -> None:
    state.groups[event.group].cell = state.clans[event.seat].fortress


@fold.on(events.GoldTaken)
def gold_taken(state: State, event: events.GoldTaken) -> None:
    state.clans[event.seat].gold += event.gold
    state.groups[event.group].took_gold = True
    state.tiles[event.cell] = EMPTY


@fold.on(events.MineFounded)
def mine_founded(state: State, event: events.MineFounded) -> None:
    del state.groups[event.group]
    state.tiles[event.cell] = Tile("mine", event.seat)


@fold.on(events.FoundationClaimed)
def foundation_claimed(state: State, event: events.FoundationClaimed) -> None:
    state.tiles[event.cell] = Tile("foundation", event.seat)


@fold.on(events.BuildingRaised)
def building_raised(state: State, event: events.BuildingRaised) -> None:
    state.clans[event.seat].gold -= event.cost
    state.tiles[event.cell] = Tile(event.building, event.seat, 1)


@fold.on(events.BuildingUpgraded)
def building_upgraded(state: State, event: events.BuildingUpgraded) -> None:
    state.clans[event.seat].gold -= event.cost
    state.tiles[event.cell] = Tile(event.building, event.seat, TOP_LEVEL)


@fold.on(events.MaxHpChanged)
def max_hp_changed(state: State, event: events.MaxHpChanged) -> None:
    for soldier in state.soldiers(event.seat):
        if soldier.kind == event.kind:
            soldier.max_hp += event.change
            soldier.hp = min(soldier.max_hp, soldier.hp + max(0, event.change))


@fold.on(events.SquadFormed)
def squad_formed(state: State, event: events.SquadFormed) -> None:
    state.groups[event.group] = Group(
        event.group, event.seat, event.cell, False, [], event.steps, barracks=event.barracks
    )
    state.next_group = event.group + 1


@fold.on(events.SoldierRecruited)
def soldier_recruited(state: State, event: events.SoldierRecruited) -> None:
    clan = state.clans[event.seat]
    clan.gold -= event.cost
    if event.kind not in clan.kinds_recruited:
        clan.kinds_recruited.append(event.kind)
    recruit = Soldier(event.soldier, event.kind, event.hp, event.hp)
    state.groups[event.group].soldiers.append(recruit)
    state.next_soldier = event.soldier + 1
    state.recruited = True


@fold.on(events.GroupHealed)
def group_healed(state: State, event: events.GroupHealed) -> None:
    for soldier in state.groups[event.group].soldiers:
        soldier.hp = min(soldier.max_hp, soldier.hp + event.hp)


@fold.on(events.TileSeized)
def tile_seized(state: State, event: events.TileSeized) -> None:
    state.tiles[event.cell] = state.tiles[event.cell].seized_by(event.seat)
    for squad in state.squads(event.loser):
        if squad.barracks == event.cell:
            squad.barracks = None


@fold.on(events.ClanEliminated)
def clan_eliminated(state: State, event: events.ClanEliminated) -> None:
    state.out.append(event.seat)
    for group in state.groups_of(event.seat):
        del state.groups[group.id]
    for cell, tile in state.tiles.items():
        if tile.owner == event.seat:
            state.tiles[cell] = EMPTY if tile.kind in ("mine", "fortress") else UNOWNED_FOUNDATION
    if state.to_move == event.seat:
        state.phase = None


@fold.on(events.TurnLimitReached)
def turn_limit_reached(state: State, event: events.TurnLimitReached) -> None:
    state.limit_reached = True


@fold.on(events.BattleBegan)
def battle_began(state: State, event: events.BattleBegan) -> None:
    state.battle = Battle(event.cell, *event.groups)
    state.groups[state.battle.attacker].steps = 0


@fold.on(events.RoundBegan)
def round_began(state: State, event: events.RoundBegan) -> None:
    battle = known(state.battle)
    battle.round = event.round
    battle.queue = list(event.order)


@fold.on(events.TacticAdopted)
def tactic_adopted(state: State, event: events.TacticAdopted) -> None:
    known(state.battle).on_tactic.append(event.seat)


@fold.on(events.SoldierStruck)
def soldier_struck(state: State, event: events.SoldierStruck) -> None:
    _mark_done(state, event.striker)
    _soldier(state, event.target).hp -= event.damage


@fold.on(events.SoldierSplashed)
def soldier_splashed(state: State, event: events.SoldierSplashed) -> None:
    _soldier(state, event.target).hp -= event.damage


@fold.on(events.SoldierGuarded)
def soldier_guarded(state: State, event: events.SoldierGuarded) -> None:
    _mark_done(state, event.soldier)
    known(state.battle).guarding.append(event.soldier.id)


@fold.on(events.SoldierHealed)
def soldier_healed(state: State, event: events.SoldierHealed) -> None:
    _mark_done(state, event.priest)
    _soldier(state, event.target).hp += event.hp


@fold.on(events.SoldierFell)
def soldier_fell(state: State, event: events.SoldierFell) -> None:
    _mark_done(state, event.soldier)
    group, _enemy = state.sides(known(state.battle), event.soldier.seat)
    group.soldiers.remove(_soldier(state, event.soldier))


@fold.on(events.BattleResolved)
def battle_resolved(state: State, event: events.BattleResolved) -> None:
    attacker, defender = event.groups
    if event.result == "attacker_won":
        del state.groups[defender]
    elif event.result == "defender_won":
        del state.groups[attacker]
    state.battle = None


@fold.on(events.TileTaken)
def tile_taken(state: State, event: events.TileTaken) -> None:
    state.groups[event.group].cell = event.cell


def _soldier(state: State, fighter: Fighter) -> Soldier:
    group, _enemy = state.sides(known(state.battle), fighter.seat)
    return known(group.soldier(fighter.id))


def _mark_done(state: State, fighter: Fighter) -> None:
    """A soldier that acts or falls is done for this round, and its earlier guard ends."""
    battle = known(state.battle)
    if fighter in battle.queue:
        battle.queue.remove(fighter)
    if fighter.id in battle.guarding:
        battle.guarding.remove(fighter.id)
