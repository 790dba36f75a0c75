"""Baseline agents, the arena that compares agents, and a solver. The names in `__all__` are the public ones."""

from ohhell_baselines import families as families  # registers what plays each of them
from ohhell_baselines.arena.comparison import Comparison, compare
from ohhell_baselines.arena.evaluation import Evaluation, evaluate
from ohhell_baselines.arena.tournament import cross_play, payoffs, rank, tournament
from ohhell_baselines.beliefs.deals import likely_deals
from ohhell_baselines.beliefs.responder import Responder
from ohhell_baselines.beliefs.values import MoveValues, move_values
from ohhell_baselines.collecting import collect
from ohhell_baselines.graded_positions import positions
from ohhell_baselines.neural.agent import NeuralAgent
from ohhell_baselines.neural.champion import ChampionAgent
from ohhell_baselines.rating.checking import check_rating
from ohhell_baselines.rating.scores import Rating, rate
from ohhell_baselines.scripted.agents import GreedyAgent, HeuristicAgent, RandomAgent
from ohhell_baselines.scripted.variation import Variation
from ohhell_baselines.search.agent import SearchAgent
from ohhell_baselines.solving.best_response import Exploitability, exploitability
from ohhell_baselines.solving.solver import Solution, solve
from ohhell_env.language.grading import grade, trl_reward

__all__ = [
    "ChampionAgent",
    "Comparison",
    "Evaluation",
    "Exploitability",
    "GreedyAgent",
    "HeuristicAgent",
    "MoveValues",
    "NeuralAgent",
    "RandomAgent",
    "Rating",
    "Responder",
    "SearchAgent",
    "Solution",
    "Variation",
    "check_rating",
    "collect",
    "compare",
    "cross_play",
    "evaluate",
    "exploitability",
    "grade",
    "likely_deals",
    "move_values",
    "payoffs",
    "positions",
    "rank",
    "rate",
    "solve",
    "tournament",
    "trl_reward",
]
