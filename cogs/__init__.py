"""One folder a feature, with its commands, its buttons and its panels."""
