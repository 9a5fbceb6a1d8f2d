"""One thread's alpha-beta search."""
