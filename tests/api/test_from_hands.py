import numpy as np
import pytest

import ohhell_env as oh
from small_games import small

TRICK_PRESETS = [name for name in oh.PRESETS if isinstance(oh.make_rules(name), oh.TrickRules)]


@pytest.mark.parametrize("episode", ["match", "round"])
@pytest.mark.parametrize("preset", TRICK_PRESETS)
def test_each_game_is_the_one_that_its_deal_gives(preset, episode):
    rules = oh.make_rules(preset, episode=episode)
    source = oh.Game(preset, seed=1, standing={"round": 2})
    samples = oh.Batch.from_views([source.view(0)], 5, seed=0)
    dealer, turned = source.view(0).dealer, source.view(0).turned
    batch = oh.Batch.from_hands(rules, samples.hands(), dealer=dealer, turned=turned, round=2)
    for row in range(5):
        deal, standing = samples.game(row).view(0).resample(0).deals[0], {"round": 2} if episode == "match" else None
        deal |= {"hands": [samples.game(row).hand(seat) for seat in range(4)], "round": 2}
        game, twin = oh.Game(rules, seed=0, deals=[deal], standing=standing), batch.game(row)
        for _ in range(14):
            assert [twin.observe(seat).tolist() for seat in range(4)] == [game.observe(s).tolist() for s in range(4)]
            for each in (game, twin):
                each.step(each.legal_moves()[-1])


@pytest.mark.parametrize(
    ("second", "message"),
    [([[0], [0]], "deals a card twice"), ([[0], [1, 2]], "a hand without 1 cards"), ([[0], [5]], "turned card, AD")],
)
def test_a_wrong_deal_is_named(second, message):
    hands = np.zeros((2, 2, 6), bool)
    for row, deal in enumerate([[[0], [1]], second]):
        for seat, cards in enumerate(deal):
            hands[row, seat, cards] = True
    with pytest.raises(ValueError, match=rf"hands\[1\] .*{message}"):
        oh.Batch.from_hands(small(), hands, dealer=0, turned="AD")


def test_other_arrays_and_row_games_are_refused():
    with pytest.raises(ValueError, match=r"booleans of shape \(games, 2, 6\)"):
        oh.Batch.from_hands(small(), [[0, 1]], dealer=0)
    with pytest.raises(ValueError, match="use from_games"):
        oh.Batch.from_hands("sevens", np.zeros((1, 4, 52), bool), dealer=0)
