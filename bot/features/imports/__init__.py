"""Balance files: reading what people and other bots save, importing it, and writing the export."""
