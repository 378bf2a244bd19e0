"""A self-hosted blackjack dealer for Discord. docs/design.md explains the layers."""

__version__ = "0.2.0"  # as in pyproject.toml. A download that is run in place has no package metadata.
