"""Work out the data behind a recorded web application, and answer new calls from it."""
