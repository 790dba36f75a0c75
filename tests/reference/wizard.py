"""Wizard."""

from reference.cards import of_suit, suit
from reference.tricks import TrickMatch, TrickRound

JESTERS = ["J1", "J2", "J3", "J4"]
WIZARDS = ["W1", "W2", "W3", "W4"]


class WizardMatch(TrickMatch):
    def __init__(self, preset, num_jesters=4, num_wizards=4, **options):
        self.suitless = JESTERS[:num_jesters] + WIZARDS[:num_wizards]
        super().__init__(preset, **{"schedule": "up", "hook": False, "scoring": "wizard"} | options)

    def new_round(self, number, **deal):
        return WizardRound(self, number, **deal)


class WizardRound(TrickRound):
    def __init__(self, match, number, **deal):
        super().__init__(match, number, **deal)
        if self.turned in match.suitless:
            self.trump = None
        if self.is_naming:
            self.player = self.dealer

    @property
    def is_naming(self):
        return self.turned in WIZARDS and self.trump is None

    @property
    def phase(self):
        return "trump" if self.is_naming else super().phase

    def legal_moves(self):
        return [f"trump {letter}" for letter in self.match.suits] if self.is_naming else super().legal_moves()

    def suit_led(self, table):
        others = [card for card in table if card not in JESTERS]
        return suit(others[0]) if others and others[0] not in WIZARDS else None

    def legal_cards(self, hand, table):
        following = of_suit(hand, self.suit_led(table))
        return following + [card for card in hand if card in self.match.suitless] if following else list(hand)

    def winning_card(self, cards):
        if wizards := [card for card in cards if card in WIZARDS]:
            return wizards[0]
        suited = [card for card in cards if card not in JESTERS]
        return super().winning_card(suited) if suited else cards[0]

    def play(self, move):
        if not self.is_naming:
            return super().play(move)
        self.history.append((self.player, move))
        self.trump, self.player = move.removeprefix("trump "), self.match.after(self.dealer)
