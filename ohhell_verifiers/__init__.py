"""What `vf-eval ohhell-verifiers` loads. That command takes no module inside a package."""

from ohhell_env.language.verifiers_games import Chat, Deals, Table

__all__ = ["Chat", "Deals", "Table"]
