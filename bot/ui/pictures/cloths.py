"""How each of the shop's felts looks."""

from bot.ui.pictures.scenes import Felt

CLOTHS = {
    each.key: each
    for each in (
        Felt("ocean", "#1a82b8", "#072f4d"),
        Felt("wine", "#a02648", "#380a19", card_back="#1d2f66", pattern="stripes"),
        Felt("desert", "#b0622a", "#4a220c", trim="#f6e0b0", card_back="#14595c", pattern="dots"),
        Felt("violet", "#7440b8", "#25104a", trim="#d9dce8", card_back="#25104a", pattern="diamonds"),
        Felt("midnight", "#222b52", "#05070f", trim="#c4cde6", card_back="#39489a", pattern="dots"),
        Felt("gold", "#9a7414", "#2e2004", trim="#ffe9a3", card_back="#17130a", pattern="suits"),
    )
}
