"""Statistics on data frames. What is undefined is empty, with a `reason` beside it."""
