import os

from hypothesis import HealthCheck, settings

# Snapshots are drawn in colour, whatever the terminal that runs the tests prefers.
os.environ.pop("NO_COLOR", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
