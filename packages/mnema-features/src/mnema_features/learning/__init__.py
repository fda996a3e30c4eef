"""Learning from mistakes: corrections, premortems, and claims that need a second look."""
