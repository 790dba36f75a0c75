"""The kernels that Python calls: loops over games, written once and compiled for each family.

`rules_array` is the rules as an array of one struct, `states` holds a struct for each game, and `index`
names the games to touch. Other arrays have a row for each entry of `index`, unless said otherwise.
A factory is used because a kernel that is passed as an argument cannot be cached.
"""

from collections.abc import Callable
from typing import Any

from ohhell_env.core.keys import hash_of
from ohhell_env.core.outcome import write_rewards
from ohhell_env.core.state import NONE, is_legal, match_key, seat_after
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel, brief_kernel, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count, lowest, prefetch_row, spare_like
from ohhell_env.kernels.random import derive, draw_member

ROUND_OVER, ILLEGAL = -1, -2  # what `play_one` returns when it does not return the next player
_FITS_IN_CACHE, _AHEAD = 2048, 3  # in games; asking ahead for a smaller batch's rows only costs time


Kernel = Callable[..., Any]  # `Family` and `Encoding` give the signatures


class MatchLoops:
    def __init__(
        self,
        start_match: Kernel,
        next_round: Kernel,
        legal_moves: Kernel,
        play: Kernel,
        fill_view: Kernel,
        plan_samples: Kernel,
        sample: Kernel,
        rewind: Kernel,
        move_made: Kernel,
    ) -> None:
        @kernel
        def start(rules_array: Array, states: Array, index: Array) -> None:
            for game in index:
                start_match(rules_array[0], states[game])

        @kernel
        def deal(rules_array: Array, states: Array, index: Array) -> None:
            for game in index:
                if states[game].round_is_over and not states[game].is_over:
                    next_round(rules_array[0], states[game])

        @brief_kernel
        def play_one(rules_array: Array, states: Array, action: int) -> int:
            if not is_legal(states[0], action):
                return ILLEGAL
            play(rules_array[0], states[0], action)
            return int(states[0].player)

        @kernel
        def play_each(
            rules_array: Array, states: Array, index: Array, actions: Array, moves_made: Array, ended: Array
        ) -> None:
            for row, game in enumerate(index):
                play(rules_array[0], states[game], actions[row])
                moves_made[game] += 1
                ended[row] = states[game].round_is_over

        @kernel
        def play_forced(rules_array: Array, states: Array, index: Array, moves_made: Array, ended: Array) -> None:
            for row, game in enumerate(index):
                state = states[game]
                was_open = not state.round_is_over
                while count(state.legal) == 1:
                    play(rules_array[0], state, state.first_action + lowest(state.legal))
                    moves_made[game] += 1
                ended[row] = was_open and state.round_is_over

        @kernel
        def play_out(rules_array: Array, states: Array, index: Array, decisions: Array) -> None:
            """Deals each game's next match and plays it at random."""
            rules = rules_array[0]
            for row, game in enumerate(index):
                state = states[game]
                state.episode += 1
                start_match(rules, state)
                key, made = ~match_key(state), 0
                while not state.is_over:
                    if state.round_is_over:
                        next_round(rules, state)
                    play(rules, state, state.first_action + draw_member(key, made, state.legal))
                    made += 1
                decisions[row] = made

        @kernel
        def views(rules_array: Array, states: Array, index: Array, seats: Array, out: Array) -> None:
            for row, game in enumerate(index):
                fill_view(rules_array[0], states[game], _seat_or_mover(states[game], seats[row]), out[row])

        @allocating_kernel
        def resample(rules_array: Array, views: Array, keys: Array, out: Array) -> None:
            """`keys` and `out` are (views, samples)."""
            for row in range(len(views)):
                plan = plan_samples(rules_array[0], views[row])
                for column in range(keys.shape[1]):
                    sample(rules_array[0], views[row], plan, keys[row, column], out[row, column])

        @kernel
        def hold(rules_array: Array, states: Array, hand: int, action: int) -> bool:
            """Gives the seat to move another hand. Returns whether the action is legal with it."""
            states[0].hands[states[0].player] = hand
            states[0].legal = legal_moves(rules_array[0], states[0])
            return is_legal(states[0], action)

        @kernel
        def view_one(rules_array: Array, states: Array, seat: int, out: Array) -> None:
            fill_view(rules_array[0], states[0], seat, out[0])

        @kernel
        def key_one(rules_array: Array, states: Array, seat: int, salts: Array) -> int:
            view = spare_like(states[0])
            fill_view(rules_array[0], states[0], seat, view)
            return hash_of(view, salts)

        @allocating_kernel
        def resample_one(rules_array: Array, states: Array, seat: int, seed: int, out: Array) -> None:
            """The state may be the seat's view already, since a view of a view is the same."""
            view = spare_like(states[0])
            fill_view(rules_array[0], states[0], seat, view)
            sample(rules_array[0], view, plan_samples(rules_array[0], view), derive(derive(seed, 0), -1), out[0])

        @kernel
        def replay(rules_array: Array, rounds: Array, lengths: Array, positions: Array, actions: Array) -> None:
            """Counts the moves of each round. Unless `actions` is empty, also lists them and their positions."""
            rules, state, listed = rules_array[0], spare_like(rounds[0]), 0
            for row in range(len(rounds)):
                rewind(rules, rounds[row], state)
                first = listed
                while not state.round_is_over:
                    action = move_made(rules, rounds[row], state)
                    if action == NONE:
                        break
                    if len(actions):
                        copy_struct(state, positions[listed])
                        actions[listed] = action
                    play(rules, state, action)
                    listed += 1
                lengths[row] = listed - first

        self.replay = replay
        self.view_one, self.key_one, self.resample_one = view_one, key_one, resample_one
        self.start, self.deal, self.views, self.resample, self.hold = start, deal, views, resample, hold
        self.play_one, self.play_each, self.play_forced, self.play_out = play_one, play_each, play_forced, play_out


class EncodingLoops:
    def __init__(
        self,
        start_match: Kernel,
        next_round: Kernel,
        play: Kernel,
        observe: Kernel,
        suit_order: Kernel,
        to_absolute: Kernel,
        from_absolute: Kernel,
    ) -> None:
        @kernel
        def observe_one(rules_array: Array, states: Array, seat: int, observation: Array, mask: Array) -> None:
            observe(rules_array[0], states[0], seat, suit_order(rules_array[0], states[0], seat), observation, mask)

        @kernel
        def observe_each(
            rules_array: Array, states: Array, index: Array, seats: Array, observations: Array, masks: Array
        ) -> None:
            for row, game in enumerate(index):
                seat = _seat_or_mover(states[game], seats[row])
                order = suit_order(rules_array[0], states[game], seat)
                observe(rules_array[0], states[game], seat, order, observations[row], masks[row])

        @kernel
        def decode(
            rules_array: Array, states: Array, index: Array, orders: Array, actions: Array, limit: int, out: Array
        ) -> int:
            """Writes absolute ids, or NONE for an id that names no move. Returns how many are illegal.

            `orders` is empty, or is what `step` wrote for the present positions.
            """
            rules, illegal = rules_array[0], 0
            for row, game in enumerate(index):
                state, out[row] = states[game], NONE
                if 0 <= actions[row] < limit and not state.round_is_over:
                    if len(orders):
                        order = orders[game, 0], orders[game, 1], orders[game, 2], orders[game, 3]
                    else:
                        order = suit_order(rules, state, state.player)
                    out[row] = to_absolute(rules, state, order, actions[row])
                illegal += not is_legal(state, out[row])
            return illegal

        @kernel
        def encode(rules_array: Array, states: Array, index: Array, actions: Array, out: Array) -> None:
            """`actions` and `out` have any number of columns."""
            rules = rules_array[0]
            for row, game in enumerate(index):
                state = states[game]
                order = suit_order(rules, state, _seat_or_mover(state, NONE))
                for column, action in enumerate(actions[row]):
                    is_open = 0 <= action < rules.num_actions and not state.round_is_over
                    out[row, column] = from_absolute(rules, state, order, action) if is_open else NONE

        @kernel
        def encode_hands(rules_array: Array, states: Array, index: Array, out: Array) -> None:
            """Sets the cards of each seat, counted from the mover, in `out`, which starts as zeros."""
            rules = rules_array[0]
            for row, game in enumerate(index):
                state = states[game]
                order = suit_order(rules, state, _seat_or_mover(state, NONE))
                for place in range(0 if state.round_is_over else rules.num_players):
                    cards = state.hands[seat_after(rules, state.player, place)]
                    while cards:
                        out[row, place, from_absolute(rules, state, order, lowest(cards))] = True
                        cards &= cards - 1

        @kernel
        def suit_orders(rules_array: Array, views: Array, out: Array) -> None:
            for row in range(len(views)):
                order = suit_order(rules_array[0], views[row], views[row].viewer)
                out[row, 0], out[row, 1], out[row, 2], out[row, 3] = order

        @kernel
        def step(
            rules_array: Array,
            states: Array,
            index: Array,
            actions: Array,
            reward: int,
            autoreset: bool,
            finished: Array,
            counts: Array,
            orders: Array,
            observations: Array,
            masks: Array,
            players: Array,
            rewards: Array,
            done: Array,
            round_over: Array,
        ) -> int:
            """Plays legal absolute actions. The outputs have a row for every game.

            `finished` and `counts` are those of a `History`. Returns the largest count that it has raised.
            """
            rules, most = rules_array[0], 0
            for row, game in enumerate(index):
                if len(index) > _FITS_IN_CACHE:
                    prefetch_row(states, game + _AHEAD)
                    prefetch_row(observations, game + _AHEAD)
                state = states[game]
                play(rules, state, actions[row])
                if state.round_is_over:
                    write_rewards(rules, state, reward, rewards[game])
                    done[game], round_over[game] = state.is_over, True
                    if state.is_over and autoreset:
                        counts[game] = 0
                        state.episode += 1
                        start_match(rules, state)
                    else:
                        if len(finished):
                            copy_struct(state, finished[counts[game], game])
                        counts[game] += 1
                        most = max(most, counts[game])
                        if not state.is_over:
                            next_round(rules, state)
                players[game] = state.player
                seat = _seat_or_mover(state, NONE)
                order = suit_order(rules, state, seat)
                orders[game, 0], orders[game, 1], orders[game, 2], orders[game, 3] = order
                observe(rules, state, seat, order, observations[game], masks[game])
            return most

        @kernel
        def decode_one(rules_array: Array, states: Array, action: int) -> int:
            """For an id within the action space. NONE unless it is legal."""
            rules, state = rules_array[0], states[0]
            if state.round_is_over:
                return NONE
            absolute: int = to_absolute(rules, state, suit_order(rules, state, state.player), action)
            return absolute if is_legal(state, absolute) else NONE

        self.decode_one, self.encode_hands, self.suit_orders = decode_one, encode_hands, suit_orders
        self.observe_one, self.observe_each = observe_one, observe_each
        self.decode, self.encode, self.step = decode, encode, step


@kernel
def _seat_or_mover(state: Struct, seat: int) -> int:
    """NONE stands for the seat to move, or for seat 0 when nobody is."""
    return seat if seat != NONE else max(state.player, 0)
