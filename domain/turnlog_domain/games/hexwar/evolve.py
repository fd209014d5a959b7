"""How each event changes the state."""

from msgspec import structs

from turnlog_domain.games.hexwar import events, tasks
from turnlog_domain.games.hexwar.state import CONDUCT_AFTER, Army, Squad, State
from turnlog_domain.kernel import Fold, known

fold = Fold[State]()
fold.ignore(events.AttackRolled)


@fold.on(events.FieldLaid)
def field_laid(state: State, event: events.FieldLaid) -> None:
    state.map = event.map


@fold.on(events.ArmyMustered)
def army_mustered(state: State, event: events.ArmyMustered) -> None:
    state.armies.append(Army(event.faction, event.command_points, event.ready_list))
    for name in event.squads:
        pieces = state.content.profiles[name].pieces
        state.squads.append(Squad(len(state.squads), event.seat, name, pieces))


@fold.on(events.InitiativeRolled)
def initiative_rolled(state: State, event: events.InitiativeRolled) -> None:
    if event.first is not None:
        state.first = state.active = event.first


@fold.on(events.SquadCalled)
def squad_called(state: State, event: events.SquadCalled) -> None:
    state.active = state.squads[event.squad].seat
    state.task = tasks.Deploying(event.squad, event.depth)


@fold.on(events.SquadLeftOut)
def squad_left_out(state: State, event: events.SquadLeftOut) -> None:
    state.squads[event.squad].pieces = 0


@fold.on(events.TurnBegan)
def turn_began(state: State, event: events.TurnBegan) -> None:
    state.round, state.active, state.phase = event.round, event.seat, "activation"
    for squad in state.squads:
        squad.lost, squad.acted, squad.conduct = 0, False, None
        if squad.charms:
            lasting = (charm for charm in squad.charms if charm.turns > 1)
            squad.charms = tuple(structs.replace(each, turns=each.turns - 1) for each in lasting)


@fold.on(events.PhaseBegan)
def phase_began(state: State, event: events.PhaseBegan) -> None:
    state.phase = event.phase
    for squad in state.squads:
        squad.acted = False


@fold.on(events.SkillUsed)
def skill_used(state: State, event: events.SkillUsed) -> None:
    state.armies[event.seat].command_points -= event.cost


@fold.on(events.SquadSelected)
def squad_selected(state: State, event: events.SquadSelected) -> None:
    state.squads[event.squad].acted = True
    state.task = tasks.Moving(event.squad, event.allowance)


@fold.on(events.WithdrawalTested)
def withdrawal_tested(state: State, event: events.WithdrawalTested) -> None:
    squad = state.squads[event.squad]
    squad.acted, squad.conduct = True, "withdrew" if event.passed else "stumbled"
    state.task = tasks.Moving(event.squad, event.allowance)


@fold.on(events.SquadHeld)
def squad_held(state: State, event: events.SquadHeld) -> None:
    state.task = None


@fold.on(events.DestinationChosen)
def destination_chosen(state: State, event: events.DestinationChosen) -> None:
    state.task = tasks.Turning(event.squad, event.gait, event.to, event.facings, event.target)


@fold.on(events.SquadMoved)
def squad_moved(state: State, event: events.SquadMoved) -> None:
    squad = state.squads[event.squad]
    squad.lead, squad.facing, squad.hexes = event.hexes[0], event.facing, event.hexes
    squad.conduct = CONDUCT_AFTER.get(event.gait, squad.conduct)
    squad.avoiding = ()
    for flier in state.squads:
        if squad.id in flier.avoiding:
            flier.avoiding = tuple(each for each in flier.avoiding if each != squad.id)
    state.task = None if event.target is None else tasks.Charging(squad.id, event.target)


@fold.on(events.EngagementOffered)
def engagement_offered(state: State, event: events.EngagementOffered) -> None:
    state.task = tasks.Landing(event.squad)


@fold.on(events.FlierLanded)
def flier_landed(state: State, event: events.FlierLanded) -> None:
    state.squads[event.squad].avoiding = event.avoiding
    state.task = None


@fold.on(events.CounterChargeTested)
def counter_charge_tested(state: State, event: events.CounterChargeTested) -> None:
    if event.passed:
        state.task = None


@fold.on(events.ChargeStruck)
def charge_struck(state: State, event: events.ChargeStruck) -> None:
    state.task = None


@fold.on(events.ShotDeclared)
def shot_declared(state: State, event: events.ShotDeclared) -> None:
    state.squads[event.squad].acted = True


@fold.on(events.MeleeDeclared)
def melee_declared(state: State, event: events.MeleeDeclared) -> None:
    state.squads[event.squad].acted = True
    state.task = tasks.Fighting(event.squad, event.target)


@fold.on(events.StruckBack)
def struck_back(state: State, event: events.StruckBack) -> None:
    state.task = tasks.Stepping(event.target)


@fold.on(events.DamageTaken)
def damage_taken(state: State, event: events.DamageTaken) -> None:
    squad = state.squads[event.squad]
    squad.lost += event.killed
    _reduce(state, squad, event.pieces, event.wounds)


@fold.on(events.HealOffered)
def heal_offered(state: State, event: events.HealOffered) -> None:
    state.dying = tasks.Dying(event.squad, event.left_over)


@fold.on(events.SquadHealed)
def squad_healed(state: State, event: events.SquadHealed) -> None:
    squad = state.squads[event.squad]
    squad.pieces, squad.wounds, squad.healed = 1, event.wounds, True
    squad.hexes = state.formation(squad).hexes(known(squad.lead), squad.facing)
    squad.lost -= 1
    state.dying = None


@fold.on(events.HealDeclined)
def heal_declined(state: State, event: events.HealDeclined) -> None:
    state.dying = None


@fold.on(events.SpellCast)
def spell_cast(state: State, event: events.SpellCast) -> None:
    state.squads[event.squad].acted = True
    if event.passed:
        state.task = tasks.Casting(event.squad, event.spell, event.target, sum(event.dice))


@fold.on(events.DispelTried)
def dispel_tried(state: State, event: events.DispelTried) -> None:
    state.squads[event.squad].acted = True
    if event.passed:
        state.task = None


@fold.on(events.SpellTookEffect)
def spell_took_effect(state: State, event: events.SpellTookEffect) -> None:
    state.task = None


@fold.on(events.SquadMended)
def squad_mended(state: State, event: events.SquadMended) -> None:
    state.squads[event.squad].wounds -= event.health


@fold.on(events.CharmLaid)
def charm_laid(state: State, event: events.CharmLaid) -> None:
    state.squads[event.squad].charms += (event.charm,)


@fold.on(events.MoraleTested)
def morale_tested(state: State, event: events.MoraleTested) -> None:
    if event.fled:
        _reduce(state, state.squads[event.squad], event.pieces, wounds=0)


@fold.on(events.BattleEnded)
def battle_ended(state: State, event: events.BattleEnded) -> None:
    state.ending, state.task = event.ending, None


def _reduce(state: State, squad: Squad, pieces: int, wounds: int) -> None:
    squad.pieces, squad.wounds = pieces, wounds
    squad.hexes = squad.hexes[: state.profile(squad).hexes_filled(pieces)]
