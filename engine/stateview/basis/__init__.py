"""What every stage uses: calls, evidence, overrides, profiles and progress."""
