"""The daily challenge: its hands, its result, and the next day's post."""
