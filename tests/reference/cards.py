"""A card is its name: the rank, then one letter for the suit."""

FRENCH_SUITS = ["C", "D", "H", "S"]
SPANISH_SUITS = ["o", "c", "e", "b"]


def suit(card):
    return card[-1]


def rank(card):
    return card[:-1]


def of_suit(cards, wanted):
    return [card for card in cards if suit(card) == wanted]
