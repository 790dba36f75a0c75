"""What every match has: seats, rounds, a rotating dealer and totals."""


class Match:
    def __init__(self, num_players, episode, teams):
        self.teams = [seat % teams for seat in range(num_players)] if isinstance(teams, int) else teams
        self.num_players = num_players
        self.seats = range(num_players)
        self.episode = episode
        self.rounds = []

    @property
    def round(self):
        return self.rounds[-1]

    @property
    def finished_rounds(self):
        return [round for round in self.rounds if round.is_over]

    @property
    def scores(self):
        return [sum(round.points(seat) for round in self.finished_rounds) for seat in self.seats]

    @property
    def leaders(self):
        scores = self.scores
        return [seat for seat in self.seats if scores[seat] == max(scores)]

    @property
    def is_over(self):
        if not self.rounds or not self.round.is_over:
            return False
        return self.episode == "round" or self.has_had_its_last_round()

    @property
    def needs_deal(self):
        return not self.rounds or (self.round.is_over and not self.is_over)

    def side(self, seat):
        """The seat with its partners."""
        return [other for other in self.seats if self.teams[other] == self.teams[seat]] if self.teams else [seat]

    def after(self, seat, steps=1):
        return (seat + steps) % self.num_players

    def deal(self, deal):
        """Checks a deal and starts its round. A one-round episode's deal says which round was drawn."""
        assert self.needs_deal
        assert not self.rounds or deal["dealer"] == self.after(self.round.dealer), "the deal passes to the next seat"
        cards = dict(deal)
        number = cards.pop("round", len(self.rounds))
        self.rounds.append(self.new_round(number, **cards))

    def play(self, move):
        assert move in self.round.legal_moves(), f"{move} is not legal"
        self.round.play(move)
