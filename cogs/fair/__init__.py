"""`/fair`: the commitments to this shoe and the next, and the proof of finished ones."""
