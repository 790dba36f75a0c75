"""What `make_view` asks of a row game."""

from ohhell_env.core.family import RealTable
from ohhell_env.core.rules import action_id, struct_of
from ohhell_env.families.rows.options import RowRules
from ohhell_env.families.rows.sampling import keeps_to_the_limit
from ohhell_env.kernels.compile import Array, Struct


class RealRowTable(RealTable):
    def opening_card(self, rules: RowRules) -> int | None:
        return action_id(rules, rules.opening_card) if rules.opening == "card" else None

    def cards_drawn(self, state: Struct) -> int:
        return int(state.drawn)

    def without_limit(self, rules: RowRules) -> RowRules | None:
        return rules.replace(free_passes=None) if rules.free_pass and rules.free_passes else None

    def past_limit(self, rules: RowRules, views: Array) -> str | None:
        if keeps_to_the_limit(struct_of(rules), views):
            return None
        return f"a seat has then passed by choice more often than free_passes={rules.free_passes}"
