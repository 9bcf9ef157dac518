"""Works out from the recorded results which objects are entities, and what each field leads to."""
