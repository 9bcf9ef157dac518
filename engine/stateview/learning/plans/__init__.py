"""A render plan for each read tool, checked against its recordings."""

from stateview.learning.plans.checking import check_plans
from stateview.learning.plans.drafting import draft_plans

__all__ = ["check_plans", "draft_plans"]
