"""Running a tournament through the Python client."""

from tests.support.waiting import until


class Cup:
    def __init__(self, client, name="cup", players=("ann", "bob"), exists=False, **terms):
        self.client, self.name = client, name
        usual = {"game": "tiles", "format": "round_robin", "options": {"abilities": False}}
        if not exists:
            self.send("CreateTournament", **usual | terms)
        for player in players:
            self.send("EnterTournament", player=player)

    def send(self, type, /, **fields):
        return self.client.send_tournament(self.name, {"type": type, **fields}).unwrap()

    @property
    def view(self):
        return self.send("Observe").view

    @property
    def points(self):
        return {each["player"]: each["points"] for each in self.view["standings"]}

    def start(self):
        self.send("StartTournament")
        return self

    def playing(self, but=()):
        """The pairings whose matches are on, once there are any, or none at the end."""

        def look():
            view = self.view
            found = [p for p in view["pairings"] if p["playing"] and p["match"] not in but]
            return (found or view["status"] == "finished") and [found]

        return until(look)[0]

    def sit(self, pairing, *players):
        for player in players or pairing["players"]:
            join, seat = {"type": "JoinMatch", "player": player}, pairing["players"].index(player)
            self.client.send(pairing["match"], join, seat=seat).unwrap()

    def play(self, pairing):
        """The player who is later in the alphabet resigns."""
        self.sit(pairing)
        loser = pairing["players"].index(max(pairing["players"]))
        self.client.send(pairing["match"], {"type": "Resign"}, seat=loser).unwrap()

    def finish(self, played=()):
        """Returns the matches, with those that were played before."""
        played = list(played)
        while pairings := self.playing(but=played):
            for each in pairings:
                self.play(each)
                played.append(each["match"])
        return played
