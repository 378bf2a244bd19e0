"""What is true at every table, for `/help` and `/rules`. The rules that vary describe themselves."""

from bot.text.messages import msg

GOAL = msg(
    "Get closer to 21 than the dealer. Go over 21 and you **bust** and lose. "
    "If the dealer busts, you win. A tie is a **push**, and your bet comes back."
)
THE_DEAL = msg("You get two cards. So does the dealer, with one face down until everybody has played.")
CARDS = msg(
    "Number cards count as their number, J, Q and K as 10, and an ace as 1 or 11. "
    "A hand is **soft** while an ace counts as 11, so one more card cannot bust it. Any other is **hard**."
)
HIT = msg("**Hit** to take another card.")
STAND = msg("**Stand** to keep your hand and end your turn.")
