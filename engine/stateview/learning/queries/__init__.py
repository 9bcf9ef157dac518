"""What the parameters of each list do."""
