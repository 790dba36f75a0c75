"""Random public calls, in random order, hold `Game`, `Batch` and the reference to each other."""

import pickle
import random

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import ohhell_env as oh
from cross_checks import CHECKS, facts_of, samples_of
from reference_views import assert_same_view
from setups import ENCODINGS, any_setups, seeds


def reference_of(setup, game):
    """The reference's match after the game's deals and moves. It refuses any that the rules do not allow."""
    deals = iter(game.deals)
    match = setup.reference(next(deals))
    for _, move in game.history:
        match.play(move)
        if match.needs_deal:
            match.deal(next(deals))
    return match


class RandomCalls(RuleBasedStateMachine):
    """The batch holds copies of the one game, and all three make the same moves."""

    @initialize(setup=any_setups, seed=seeds, encoding=st.sampled_from(ENCODINGS))
    def deal(self, setup, seed, encoding):
        self.setup, self.encoding, self.chance = setup.shortened(), encoding, random.Random(seed)
        self.game = oh.Game(self.setup.rules, seed=seed)
        self.match = self.setup.reference(self.game.deals[0])
        self.batch = oh.Batch(self.game.rules, 1, seed=seed, encoding=encoding, autoreset=False, history=True)
        self.batch.reset()

    def any_seat(self):
        return self.chance.choice(self.match.seats)

    @rule(moves=st.sampled_from([1, 2, 5, 11, 30]))
    def step(self, moves):
        for _ in range(moves):
            if self.match.is_over:
                return
            move, scores = self.chance.choice(sorted(self.match.round.legal_moves())), self.match.scores
            self.match.play(move)
            self.game.step(move)
            step = self.batch.step(self.batch.from_absolute([self.game.action_id(move)] * self.batch.num_games))
            assert (step.rewards == np.subtract(self.match.scores, scores)).all()
            assert (step.done == self.match.is_over).all()
            assert (step.observation == self.game.observe(self.game.current_player or 0, self.encoding)).all()
            if self.match.needs_deal:
                self.match.deal(self.game.deals[-1])

    @rule()
    def go_on_with_clones(self):
        self.game = self.game.clone()
        self.batch = self.batch.take(self.chance.choices(range(self.batch.num_games), k=self.chance.randint(1, 3)))

    @rule()
    def go_on_with_pickles(self):
        self.game, self.batch = pickle.loads(pickle.dumps((self.game, self.batch)))

    @rule()
    def go_on_with_the_batchs_game(self):
        self.game = self.batch.game(-1)

    @rule(seed=seeds, in_bulk=st.booleans())
    def go_on_with_a_sample(self, seed, in_bulk):
        seat = self.any_seat()
        known = self.match.round.knowledge_of(seat)
        self.game = samples_of(self.game, seat, seed)[-1 if in_bulk else 0]
        self.match = reference_of(self.setup, self.game)
        assert self.match.round.knowledge_of(seat) == known
        self.batch = oh.Batch.from_games([self.game], encoding=self.encoding, history=True)

    @rule(seed=seeds)
    def make_every_call(self, seed):
        for check in self.chance.sample(CHECKS, len(CHECKS)):
            check(self.game, self.any_seat(), seed)

    @invariant()
    def all_three_agree(self):
        assert (self.game.scores, self.game.is_over) == (self.match.scores, self.match.is_over)
        assert facts_of(self.batch.game(0)) == facts_of(self.game)
        seat = self.any_seat()
        assert_same_view(self.game, self.match, seat)
        assert list(self.batch.views(seat)) == [self.game.view(seat)] * self.batch.num_games


TestRandomCalls = RandomCalls.TestCase
TestRandomCalls.settings = settings(max_examples=80, stateful_step_count=25, phases=[Phase.generate])
