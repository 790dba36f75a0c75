"""Cinquillo, Sevens and Fan Tan."""

from reference.cards import FRENCH_SUITS, SPANISH_SUITS, of_suit, rank
from reference.match import Match

ROW_PRESETS = ("cinquillo", "sevens", "fan_tan")
SPANISH_ROW = ["1", "2", "3", "4", "5", "6", "7", "10", "11", "12"]
FRENCH_ROW = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K"]
MOST_ROUNDS_TO_A_TARGET = 200


class RowMatch(Match):
    def __init__(self, preset, num_players=4, episode="match", **options):
        super().__init__(num_players, episode, options.get("teams"))
        if preset == "cinquillo":
            self.suits, self.row, self.opener = SPANISH_SUITS, SPANISH_ROW, "5o"
        else:
            self.suits, self.row, self.opener = FRENCH_SUITS, FRENCH_ROW, "7D"
        self.opener = options.get("opening_card", self.opener)
        if options.get("ace_high"):
            self.row = [*self.row[1:], self.row[0]]
        self.deck = [rank + suit for suit in self.suits for rank in self.row]
        self.opening = options.get("opening", "any" if preset == "fan_tan" else "card")
        self.scoring = options.get("scoring", "chips" if preset == "fan_tan" else "points")
        self.free_pass = options.get("free_pass", False)
        self.free_passes = options.get("free_passes")
        self.target_score = options.get("target_score")
        self.num_rounds = options.get("num_rounds", MOST_ROUNDS_TO_A_TARGET if self.target_score else num_players)

    def has_had_its_last_round(self):
        reached_target = self.target_score is not None and max(self.scores) >= self.target_score
        return reached_target or len(self.rounds) == self.num_rounds

    def new_round(self, number, **deal):
        return RowRound(self, number, **deal)

    def dealt_sizes(self, dealer):
        sizes = [0 for _ in self.seats]
        for count in range(20 if self.num_players == 2 else len(self.deck)):
            sizes[self.after(dealer, 1 + count)] += 1
        return sizes

    def fitting(self, table):
        """Every card that could be laid on this table."""
        cards = []
        for row_suit in self.suits:
            places = [self.row.index(rank(card)) for card in of_suit(table, row_suit)]
            free = [min(places) - 1, max(places) + 1] if places else [self.row.index(rank(self.opener))]
            cards += [self.row[place] + row_suit for place in free if 0 <= place < len(self.row)]
        return cards


class RowRound:
    def __init__(self, match, number, dealer, hands, stock=()):
        self.match, self.number, self.dealer = match, number, dealer
        self.hands = [list(hand) for hand in hands]
        self.stock = list(stock)
        self.table = []
        self.passes = [0 for _ in match.seats]
        self.passes_by_choice = [0 for _ in match.seats]
        self.passes_in_a_row = 0
        self.history = []  # (seat, move)
        self.dealt = [list(hand) for hand in hands]
        self.drawn = [[] for _ in match.seats]
        self.last_forced_pass = [[] for _ in match.seats]  # the cards that would have fitted

        assert [len(hand) for hand in hands] == match.dealt_sizes(dealer)
        assert sorted([card for hand in hands for card in hand] + self.stock) == sorted(match.deck)
        holders = [seat for seat in match.seats if match.opener in hands[seat]]
        self.opens_with_the_card = match.opening == "card" and bool(holders)
        self.player = holders[0] if self.opens_with_the_card else match.after(dealer)

    @property
    def is_over(self):
        return not all(self.hands)

    @property
    def may_pass_freely(self):
        """As far as everyone can tell."""
        return self.match.free_pass and self.match.free_passes != 0 and self.passes_in_a_row < self.match.num_players

    def has_a_choice(self, seat):
        return self.may_pass_freely and self.passes_by_choice[seat] != self.match.free_passes

    def legal_moves(self):
        if self.opens_with_the_card and not self.table:
            return [self.match.opener]
        cards = [card for card in self.match.fitting(self.table) if card in self.hands[self.player]]
        return [*cards, "pass"] if self.has_a_choice(self.player) or not cards else cards

    def play(self, move):
        seat = self.player
        self.history.append((seat, move))
        self.player = self.match.after(seat)
        if move == "pass":
            if not self.may_pass_freely:
                self.last_forced_pass[seat] = self.match.fitting(self.table)
            self.passes_by_choice[seat] += any(card in self.hands[seat] for card in self.match.fitting(self.table))
            self.passes[seat] += 1
            self.passes_in_a_row += 1
            if self.stock:
                self.drawn[seat].append(self.stock[0])
                self.hands[seat].append(self.stock.pop(0))
        else:
            self.passes_in_a_row = 0
            self.hands[seat].remove(move)
            self.table.append(move)

    def cards_that_count(self, seat):
        """None do, on the side that went out."""
        return self.hands[seat] if all(self.hands[member] for member in self.match.side(seat)) else []

    def chips_paid(self, seat):
        ante = 2 if len(self.dealt[seat]) < max(len(hand) for hand in self.dealt) else 1
        return ante + self.passes[seat] + len(self.cards_that_count(seat))

    def points(self, seat):
        scoring, side = self.match.scoring, self.match.side(seat)
        cards = [card for member in side for card in self.cards_that_count(member)]
        has_won = not cards
        if scoring == "wins":
            return 1 if has_won else 0
        if scoring == "pips":
            return -sum(self.match.row.index(rank(card)) + 1 for card in cards)
        if scoring == "chips":
            pot = sum(self.chips_paid(other) for other in self.match.seats)
            return (pot if has_won else 0) - sum(self.chips_paid(member) for member in side)
        if has_won:
            return 5 + sum(len(self.cards_that_count(other)) for other in self.match.seats)
        return -len(cards) if scoring == "points_penalty" else 0

    def cards_known_to(self, seat, holder):
        return self.hands[holder] if holder == seat else []

    def history_known_to(self, seat):
        return self.history

    def knowledge_of(self, seat):
        """Equal for two positions exactly when the seat cannot tell them apart."""
        return self.dealer, self.player, frozenset(self.dealt[seat]), tuple(self.drawn[seat]), *self.history
