"""From a file to a `Table`: `formats` give cells, `planning` guesses, and `building` follows."""
