"""A plain memoised recursion over one card at a time, which shares no code or method with the coach.

It reasons about the hole card directly: each of the player's draws is averaged over what the hole card
can still be.
"""

from functools import cache

FRESH = [(value, (4 if value == 10 else 1) / 13) for value in range(1, 11)]


def points(hard, ace):
    return hard + 10 if ace and hard <= 11 else hard


def without(shoe, value):
    return (*shoe[: value - 1], shoe[value - 1] - 1, *shoe[value:])


def full_shoe(decks, *less):
    shoe = (4 * decks,) * 9 + (16 * decks,)
    for value in less:
        shoe = without(shoe, value)
    return shoe


class Plain:
    """One upcard under one rule set. A shoe is a tuple of ten counts with the hole card among them."""

    def __init__(self, rules, upcard):
        self.rules, self.upcard = rules, upcard
        for name in ("dealer", "ends", "hit", "best"):
            setattr(self, name, cache(getattr(self, name)))

    def holes(self, shoe):
        counts = {value: count for value, count in enumerate(shoe, 1) if count}
        if self.rules.peek:
            counts = {value: count for value, count in counts.items() if {value, self.upcard} != {1, 10}}
        cards = sum(counts.values())
        return {value: count / cards for value, count in counts.items()}

    def draws(self, shoe):
        """(value, chance, the shoe after it) for the player's next card."""
        cards = sum(shoe)
        if cards == 1:
            return [(value, chance, shoe) for value, chance in FRESH]
        holes = self.holes(shoe)
        chances = [
            (value, (count - holes.get(value, 0)) / (cards - 1)) for value, count in enumerate(shoe, 1)
        ]
        return [(value, chance, without(shoe, value)) for value, chance in chances if chance > 0]

    def dealer(self, hard, ace, shoe):
        """The chance of each final total, with 0 for a bust."""
        total = points(hard, ace)
        if total > 17 or (total == 17 and not (self.rules.hit_soft_17 and hard == 7)):
            return {total if total <= 21 else 0: 1.0}
        cards = sum(shoe)
        draws = [(value, count / cards) for value, count in enumerate(shoe, 1) if count] or FRESH
        ends = {}
        for value, chance in draws:
            rest = without(shoe, value) if cards else shoe
            for end, later in self.dealer(hard + value, ace or value == 1, rest).items():
                ends[end] = ends.get(end, 0) + chance * later
        return ends

    def ends(self, shoe):
        """As `dealer`, from the upcard, with 22 for a blackjack since it beats 21."""
        ends = {}
        for hole, chance in self.holes(shoe).items():
            two = {hole, self.upcard}
            after = (
                {22: 1} if two == {1, 10} else self.dealer(hole + self.upcard, 1 in two, without(shoe, hole))
            )
            for end, later in after.items():
                ends[end] = ends.get(end, 0) + chance * later
        return ends

    def stand(self, hard, ace, held, shoe):
        """`held` is the number of cards in the hand."""
        if hard > 21:
            return -1
        if held == self.rules.charlie:
            return 1 - 2 * self.ends(shoe).get(22, 0)
        total = points(hard, ace)
        return sum(chance * ((total > end) - (total < end)) for end, chance in self.ends(shoe).items())

    def then(self, play, hard, ace, held, shoe):
        return sum(
            chance * play(hard + value, ace or value == 1, held + 1, rest)
            for value, chance, rest in self.draws(shoe)
        )

    def hit(self, hard, ace, held, shoe):
        return self.then(self.best, hard, ace, held, shoe)

    def has_ended(self, hard, ace, held):
        if held + 1 == self.rules.charlie:
            return hard >= 21
        return points(hard, ace) >= 21 or held == self.rules.charlie

    def best(self, hard, ace, held, shoe):
        stand = self.stand(hard, ace, held, shoe)
        if self.has_ended(hard, ace, held):
            return stand
        return max(stand, self.hit(hard, ace, held, shoe))

    def moves(self, hand, shoe, hands=1):
        """Every move but a split."""
        hard, ace = sum(hand), 1 in hand
        total = points(hard, ace)
        if hands == 1 and len(hand) == 2 and total == 21:
            wins, stakes = self.rules.blackjack_odds
            return {"stand": wins / stakes * (1 - self.ends(shoe).get(22, 0))}
        values = {"stand": self.stand(hard, ace, len(hand), shoe)}
        one_card = hands > 1 and hand[0] == 1 and not self.rules.hit_split_aces
        if one_card or self.has_ended(hard, ace, len(hand)):
            return values
        values["hit"] = self.hit(hard, ace, len(hand), shoe)
        if len(hand) == 2 and self.rules.may_double(total, soft=total != hard, after_split=hands > 1):
            values["double"] = 2 * self.then(self.stand, hard, ace, 2, shoe)
        if len(hand) == 2 and hands == 1 and self.rules.surrender:
            values["surrender"] = -0.5
        return values

    def split_once(self, card, shoe):
        return 2 * sum(
            chance * max(self.moves([card, second], rest, 2).values())
            for second, chance, rest in self.draws(shoe)
        )

    def values(self, hand, shoe, hands=1):
        """Every move, with no resplits."""
        values = self.moves(hand, shoe, hands)
        barred = hands > 1 and hand[0] == 1 and not self.rules.resplit_aces
        if len(hand) == 2 and hand[0] == hand[1] and hands < self.rules.max_hands and not barred:
            values["split"] = self.split_once(hand[0], shoe)
        return values

    def split_every_time(self, card, shoe, most_hands, same_rank):
        """Deal all the hands out in turn, each played as is best with only the first pair gone.

        `same_rank` of the cards of this value make a pair again. It is slow, so keep the shoe simple.
        """

        @cache
        def plan(hand):
            rest = shoe
            for value in hand[1:]:
                rest = without(rest, value)
            values = self.moves(hand, rest, 2)
            return max(values, key=values.get)

        def draws(left, pairing):
            for value, chance, rest in self.draws(left):
                share = pairing / left[card - 1] if value == card else 0
                if share > 0:
                    yield value, chance * share, rest, pairing - 1
                if share < 1:
                    yield value, chance * (1 - share), rest, pairing

        @cache
        def play(done, hand, waiting, left, pairing):
            move = "deal" if len(hand) == 1 else "stand" if sum(hand) > 21 else plan(hand)
            if move == "stand":
                return finish(done, hand, 1, waiting, left, pairing)
            value = 0
            for drawn, chance, rest, still in draws(left, pairing):
                grown = (card, *sorted((*hand[1:], drawn)))
                if move == "double":
                    value += chance * finish(done, grown, 2, waiting, rest, still)
                elif move == "deal" and still < pairing and len(done) + 1 + waiting < most_hands:
                    value += chance * play(done, hand, waiting + 1, rest, still)
                else:
                    value += chance * play(done, grown, waiting, rest, still)
            return value

        def finish(done, hand, stake, waiting, left, pairing):
            # Hands that must end alike are kept alike, so that the cache finds them.
            total = min(max(points(sum(hand), 1 in hand), 16), 22)
            ended = (16, len(hand)) if len(hand) == self.rules.charlie and total < 22 else (total, 2)
            done = tuple(sorted((*done, (*ended, stake))))
            if waiting:
                return play(done, (card,), waiting - 1, left, pairing)
            return sum(stake * self.stand(total, False, held, left) for total, held, stake in done)

        return play((), (card,), 1, shoe, same_rank)
