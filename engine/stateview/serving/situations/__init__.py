"""The last step of serving: never worse than replay.

The workspace takes this step. Checks, the gate and the forecast use the plain evaluator, so that they can fail.
"""

from stateview.serving.situations.index import Situations
from stateview.serving.situations.replaying import no_worse_than_replay

__all__ = ["Situations", "no_worse_than_replay"]
