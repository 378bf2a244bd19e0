"""Words in and out: messages, translation, and amounts, times and zones as people type them."""
