"""Oh Hell, Pocha and Podrida."""

from reference.cards import FRENCH_SUITS, SPANISH_SUITS, of_suit, rank, suit
from reference.match import Match

FRENCH_FROM_THE_TOP = ["A", "K", "Q", "J", "T", "9", "8", "7", "6", "5", "4", "3", "2"]
SPANISH_FROM_THE_TOP = ["1", "3", "12", "11", "10", "7", "6", "5", "4", "2"]
MOST_EXTRA_ROUNDS = 20

# Points for a bid b, t tricks taken and d = |t - b|.
SCORINGS = {
    "exact": lambda b, t, d: 0 if d else 10 + b,
    "per_trick": lambda b, t, d: t if d else 10 + b,
    "penalty": lambda b, t, d: -d if d else 10 + b,
    "squared": lambda b, t, d: 0 if d else 10 + b * b,
    "pocha": lambda b, t, d: -5 * d if d else 10 + 5 * b,
    "wizard": lambda b, t, d: -10 * d if d else 20 + 10 * b,
}
# The same with the hand size n.
FORMULAS = {
    "10 + bid if off == 0 else -off ** 2": lambda b, t, d, n: -d * d if d else 10 + b,
    "(5 + hand_size if bid == 0 else 10 + bid) if off == 0 else 0": lambda b, t, d, n: (
        0 if d else 10 + b if b else 5 + n
    ),
    "(hand_size + bid) * (tricks == bid)": lambda b, t, d, n: 0 if d else n + b,
    "max(tricks // 2, 1) - min(abs(bid - tricks), 3)": lambda b, t, d, n: (t // 2 or 1) - (d if d < 3 else 3),
}


class TrickMatch(Match):
    suitless = ()

    def __init__(self, preset, num_players=4, episode="match", **options):
        super().__init__(num_players, episode, options.get("teams"))
        like_pocha = preset in ("pocha", "podrida")

        suits, ranks = FRENCH_SUITS, FRENCH_FROM_THE_TOP
        if preset == "pocha":
            suits, ranks = SPANISH_SUITS, SPANISH_FROM_THE_TOP
            if not options.get("high_three", True):
                ranks = ["1", "12", "11", "10", "7", "6", "5", "4", "3", "2"]
        usual_ranks = 9 if preset == "pocha" and num_players in (3, 6) else len(ranks)
        self.suits = suits[: options.get("num_suits", 4)]
        self.ranks_from_the_top = ranks[: options.get("ranks_per_suit", usual_ranks)]
        self.deck = [rank + suit for suit in self.suits for rank in reversed(self.ranks_from_the_top)]
        self.deck += self.suitless

        largest = len(self.deck) // num_players
        if preset in ("oh_hell", "oh_hell_short"):
            leaving_a_card_to_turn = max(1, (len(self.deck) - 1) // num_players)
            largest = min(7 if preset == "oh_hell_short" else 10, leaving_a_card_to_turn)
        schedule = options.get("schedule", "pocha" if like_pocha else "down_up")
        self.hand_sizes = options.get("hand_sizes") or self.sizes_of(schedule, options.get("max_hand", largest))

        self.trump = options.get("trump", "turned")
        self.full_deal_trump = options.get("full_deal_trump", "dealer_card" if like_pocha else "none")
        self.secret = options.get("bidding") == "secret"
        self.hidden = options.get("bidding") == "hidden" or self.secret
        self.hook_leader_only = options.get("hook_leader_only", False)
        self.hook = self.hook_leader_only or (options.get("hook", True) and not self.hidden)
        self.hook_from = options.get("hook_from", 1)
        self.target_score = options.get("target_score")
        self.forehead = options.get("forehead", False)
        self.must_head = options.get("must_head", like_pocha)
        self.must_trump = options.get("must_trump", like_pocha)
        self.head_after_ruff = options.get("head_after_ruff", True)
        self.scoring = options.get("scoring", "pocha" if like_pocha else "exact")
        self.double_suit = options.get("double_suit")
        self.sweep_bonus = options.get("sweep_bonus", False)
        self.tie_break = options.get("tie_break", "extra_rounds" if like_pocha else "shared")

    def sizes_of(self, schedule, largest):
        rising, falling = list(range(1, largest)), list(range(largest - 1, 0, -1))
        return {
            "down_up": [largest, *falling, *range(2, largest + 1)],
            "up_down": [*rising, largest, *falling],
            "down": [largest, *falling],
            "up": [*rising, largest],
            "pocha": rising + [largest] * self.num_players + falling,
            "full": [largest] * self.num_players,
        }[schedule]

    def has_had_its_last_round(self):
        if self.target_score is not None and max(self.scores) >= self.target_score:
            return True
        extra_rounds = len(self.rounds) - len(self.hand_sizes)
        if extra_rounds < 0:
            return False
        is_decided = self.leaders == self.side(self.leaders[0])
        return self.tie_break == "shared" or is_decided or extra_rounds == MOST_EXTRA_ROUNDS

    def new_round(self, number, **deal):
        return TrickRound(self, number, **deal)

    def strength(self, card):
        return -self.ranks_from_the_top.index(rank(card))

    def points_for(self, bid, taken, size):
        difference = abs(taken - bid)
        if isinstance(self.scoring, str) and self.scoring in FORMULAS:
            return FORMULAS[self.scoring](bid, taken, difference, size)
        if isinstance(self.scoring, str):
            return SCORINGS[self.scoring](bid, taken, difference)
        c = self.scoring
        if difference:
            return c["missed"] + c["missed_per_trick"] * taken + c["missed_per_difference"] * difference
        return c["made"] + c["made_per_bid"] * bid + c["made_per_bid_squared"] * bid**2


class TrickRound:
    def __init__(self, match, number, dealer, hands, turned=None):
        self.match, self.number, self.dealer, self.turned = match, number, dealer, turned
        self.size = match.hand_sizes[number] if number < len(match.hand_sizes) else 1
        self.hands = [list(hand) for hand in hands]
        self.bids = [None for _ in match.seats]
        self.taken = [0 for _ in match.seats]
        self.table = []  # (seat, card)
        self.past_tricks = []
        self.history = []  # (seat, move)
        self.player = match.after(dealer)
        self.dealer_leads = match.leaders == match.side(dealer)

        dealt = [card for hand in hands for card in hand]
        assert [len(hand) for hand in hands] == [self.size] * match.num_players
        assert len(set(dealt)) == len(dealt) and set(dealt) <= set(match.deck)
        named = "turned" if match.trump == "turned" else match.trump[number % len(match.trump)]
        if named != "turned":
            assert turned is None
            self.trump = None if named == "none" else named
        elif len(dealt) < len(match.deck):
            assert turned in match.deck and turned not in dealt
            self.trump = suit(turned)
        elif match.full_deal_trump == "dealer_card":
            assert turned in hands[dealer]
            self.trump = suit(turned)
        else:
            assert turned is None
            self.trump = None

    @property
    def phase(self):
        return "over" if self.is_over else "bidding" if self.is_bidding else "playing"

    @property
    def is_hook_on(self):
        is_spared = self.match.hook_leader_only and not self.dealer_leads
        return self.match.hook and self.size >= self.match.hook_from and not is_spared

    @property
    def is_bidding(self):
        return None in self.bids

    @property
    def is_over(self):
        return not any(self.hands)

    @property
    def is_on_foreheads(self):
        return self.match.forehead and self.size == 1

    @property
    def leader(self):
        if self.is_bidding:
            return self.match.after(self.dealer)
        return self.table[0][0] if self.table else self.player

    def legal_moves(self):
        if self.is_bidding:
            return [f"bid {bid}" for bid in range(self.size + 1) if not self.is_hooked(bid)]
        return self.legal_cards(self.hands[self.player], [card for _, card in self.table])

    def is_hooked(self, bid):
        if bid == 0 and self.match.hook_leader_only:
            return False
        others = sum(other for other in self.bids if other is not None)
        return self.is_hook_on and self.player == self.dealer and others + bid == self.size

    def legal_cards(self, hand, table):
        if not table:
            return list(hand)
        match, led = self.match, self.suit_led(table)
        following = of_suit(hand, led)
        if following:
            trumped = led != self.trump and of_suit(table, self.trump)
            if match.must_head and (match.head_after_ruff or not trumped):
                return self.beating(following, of_suit(table, led)) or following
            return following
        if match.must_trump:
            return self.beating(of_suit(hand, self.trump), of_suit(table, self.trump)) or list(hand)
        return list(hand)

    def suit_led(self, table):
        return suit(table[0]) if table else None

    def beating(self, cards, rivals):
        strength = self.match.strength
        return [card for card in cards if all(strength(card) > strength(rival) for rival in rivals)]

    def winning_card(self, cards):
        return max(of_suit(cards, self.trump) or of_suit(cards, suit(cards[0])), key=self.match.strength)

    def play(self, move):
        seat = self.player
        self.history.append((seat, move))
        self.player = self.match.after(seat)
        if self.is_bidding:
            self.bids[seat] = int(move.removeprefix("bid "))
            return
        self.hands[seat].remove(move)
        self.table.append((seat, move))
        if len(self.table) == self.match.num_players:
            owners = {card: owner for owner, card in self.table}
            self.player = owners[self.winning_card(list(owners))]
            self.taken[self.player] += 1
            self.past_tricks.append(self.table)
            self.table = []

    def points(self, seat):
        match = self.match
        bid, taken = (sum(numbers[member] for member in match.side(seat)) for numbers in (self.bids, self.taken))
        points = match.points_for(bid, taken, self.size)
        if self.trump is not None and self.trump == match.double_suit:
            points *= 2
        if match.sweep_bonus and bid == taken == self.size >= 5:
            points *= 2
        return points

    def cards_known_to(self, seat, holder):
        """The cards that `seat` has seen in the hand of `holder`."""
        sees = self.is_on_foreheads if holder != seat else not (self.is_on_foreheads and self.is_bidding)
        return [card for card in self.hands[holder] if sees or card == self.turned]

    def bid_known_to(self, seat, bidder):
        is_hidden = not self.is_over if self.match.secret else self.match.hidden and self.is_bidding
        return None if is_hidden and bidder != seat else self.bids[bidder]

    def history_known_to(self, seat):
        return [
            (mover, move)
            for mover, move in self.history
            if not move.startswith("bid") or self.bid_known_to(seat, mover) is not None
        ]

    def knowledge_of(self, seat):
        """Equal for two positions exactly when the seat cannot tell them apart."""
        hands = [frozenset(self.cards_known_to(seat, holder)) for holder in self.match.seats]
        facts = self.dealer, self.size, self.trump, self.turned, self.match.hook_leader_only and self.is_hook_on
        return *facts, self.player, *hands, *self.history_known_to(seat)
