"""One folder for each feature, with its commands, buttons and pages."""
