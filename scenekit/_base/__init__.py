"""Small things that every other folder uses. It imports none of them."""
