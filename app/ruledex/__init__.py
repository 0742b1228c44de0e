"""Look up tabletop wargame rules."""
