"""What Discord shows: the table message, buttons, modals, pictures and wording."""
