"""A self-hosted blackjack dealer for Discord. docs/design.md explains the layers."""
