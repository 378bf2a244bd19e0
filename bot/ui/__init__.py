"""What every feature shares in Discord: replying, routing, components, screens, pacing and pictures."""
