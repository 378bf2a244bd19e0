"""A member's chips: the balance, the daily, gifts and the bailout."""
