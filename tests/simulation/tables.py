"""What each view of a table means for the chips, and which views may follow which."""

import re
from fractions import Fraction

import msgspec

from tests.simulation.model import CEILING, Played

_CARD = re.compile(rb'"[A2-9TJQK][shdc]"')
_RANKS = "A23456789TJQK"
_VALUES = dict(zip("A23456789TJQK", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10], strict=True))


def points(cards):
    hard = sum(_VALUES[card[0]] for card in cards)
    return hard + 10 if hard <= 11 and any(card[0] == "A" for card in cards) else hard


def result_of(view, box, rules):
    """Each hand's outcome and the box's net, from the cards on show."""
    dealer, outcomes = points(view.dealer), []
    dealer_natural = dealer == 21 and len(view.dealer) == 2
    net = (box.insurance or 0) * (2 if dealer_natural else -1)
    for hand in box.hands:
        own = points(hand.cards)
        natural = own == 21 and len(hand.cards) == 2 and len(box.hands) == 1
        if hand.surrendered:
            outcome, odds = "surrender", Fraction(-1, 2)
        elif own > 21:
            outcome, odds = "bust", -1
        elif natural and not dealer_natural:
            outcome, odds = "blackjack", Fraction(rules.blackjack_pays.replace(":", "/"))
        elif dealer_natural and not natural:
            outcome, odds = "lose", -1
        elif len(hand.cards) == rules.charlie:
            outcome, odds = "charlie", 1
        elif own == dealer:
            outcome, odds = "push", 0
        else:
            outcome, odds = ("win", 1) if dealer > 21 or own > dealer else ("lose", -1)
        outcomes.append(outcome)
        net += hand.bet * odds
    return tuple(outcomes), net + sum(each.stake * _side_odds(view, box, each.bet) for each in box.side_bets)


def _side_odds(view, box, side):
    """The second of a split pair leads a later hand, so there the line that was shown at the deal must do."""
    if len(box.hands) > 1:
        (shown,) = (each for each in box.side_bets if each.bet == side)
        return shown.net // shown.stake
    cards = [*box.hands[0].cards[:2], *view.dealer[: side == "21+3"]]
    ranks, suits = "".join(sorted((card[0] for card in cards), key=_RANKS.index)), {card[1] for card in cards}
    one_rank, one_suit = len(set(ranks)) == 1, len(suits) == 1
    if side == "pairs":
        return -1 if not one_rank else 25 if one_suit else 12 if suits in ({*"hd"}, {*"sc"}) else 6
    if one_rank:
        return 100 if one_suit else 30
    if ranks in _RANKS or ranks == "AQK":
        return 40 if one_suit else 10
    return 5 if one_suit else -1


def _staked(box):
    return (
        sum(hand.bet for hand in box.hands) + (box.insurance or 0) + sum(each.stake for each in box.side_bets)
    )


def picture(view):
    """The part of a view that a player would notice to be out of date."""
    return view.number, view.playing and view.boxes, [(seat.user, seat.bet) for seat in view.seats]


class Table:
    def __init__(self, ref, server, counts):
        self.ref, self.place, self.server, self._counts = ref, ref.place, server, counts
        self.saved = None  # the view of the newest commit
        self.saved_at = 0
        self.shown = None  # the newest view that was handed out
        self.held = {}  # user -> chips on this table
        self.rounds = {}  # number -> (dealer, each box's hands and net), once settled
        self.commitments = {}  # shoe -> what was promised
        self.regulars = []

    def follow(self, view, at, actor):
        """Take in the next view. `actor` is the member who caused it, if a member did."""
        before, self.saved, self.saved_at = self.saved, view, at
        promised = self.commitments.setdefault(view.shoe.id, view.shoe.commitment)
        assert promised == view.shoe.commitment, "A shoe's commitment changed."
        if view.playing:
            face_up = 1 + sum(len(hand.cards) for box in view.boxes for hand in box.hands)
            face_up += sum(len(timeout.cards) for timeout in view.timeouts)
            hidden = (
                len(_CARD.findall(msgspec.json.encode(view, enc_hook=repr))) == face_up and not view.results
            )
            assert hidden, "A view holds the hole card."
        if before:
            self._require_follows(before, view, at, actor)

        held = {seat.user: seat.bet + seat.sides.pairs + seat.sides.plus_three for seat in view.seats}
        nets = {}
        if view.playing:
            for (user, _), box in zip(view.players, view.boxes, strict=True):
                held[user] += _staked(box)
        elif view.number and view.number not in self.rounds:
            # A result shows the next round's rules, and is paid by those that its own was dealt under.
            nets = self._settle(view, at, before.rules if before and before.playing else view.rules)
        for user in sorted(held.keys() | self.held.keys() | nets.keys()):
            change = held.get(user, 0) - self.held.get(user, 0)
            if change and user != actor and user not in nets:
                returned = self.server.closing or self._is_sent_back(view, user, at)
                assert change < 0 and returned, f"The stake of member {user} moved by itself."
            if change or user in nets:
                balance = self.server.balance(user) - change + nets.get(user, 0)
                self._counts["round", "paid past the ceiling"] += balance > CEILING
                self.server.set(user, min(balance, CEILING))
                self.server.staked[user] += change
        self.held = held
        if nets and not self.server.closing:  # Closing also returns bookings, after the result.
            chips = [self.server.balance(user) + self.server.staked[user] for user in nets]
            assert list(view.balances) == chips, "A wrong balance."

    def _is_sent_back(self, view, user, at):
        """A waiting bet goes back if its member is barred, or the table says that its terms changed."""
        told = [
            player.id
            for notice in view.notices
            if notice.news == "bets returned"
            for player in notice.players
        ]
        return user in told or self.server.is_barred(user, at)

    def _require_follows(self, before, view, at, actor):
        assert view.revision >= before.revision, "A table went back in time."
        if before.playing:
            assert view.number == before.number and view.boxes, "A dealt round was dropped."
            assert view.dealer[0] == before.dealer[0] and view.players == before.players, "The deal changed."
            for (user, _), old, new in zip(view.players, before.boxes, view.boxes, strict=True):
                if old != new:
                    kept = [card for hand in new.hands for card in hand.cards]
                    for card in (card for hand in old.hands for card in hand.cards):
                        assert card in kept, "A card that was on show is gone."
                        kept.remove(card)
                    left = any(seat.user == user and seat.leaving for seat in before.seats)
                    assert actor in (None, user) or left, "One member's click played another's hand."
                    assert actor == user or _staked(old) == _staked(new), "A timeout changed a stake."
        elif view.number != before.number:
            assert view.number == before.number + 1, "A round was never shown."
            bets = {seat.user: seat.bet for seat in before.seats if seat.bet and seat.user != actor}
            dealt = {user: box.bet for (user, _), box in zip(view.players, view.boxes, strict=True)}
            barred = {user for user in bets.keys() | dealt.keys() if self.server.is_barred(user, at)}
            assert not barred & dealt.keys(), "A member was dealt in during a ban or a break."
            kept = {user: bet for user, bet in bets.items() if not self._is_sent_back(view, user, at)}
            assert kept.items() <= dealt.items(), "A bet was left out of the deal, or changed."
        sent_back = any(self._is_sent_back(view, seat.user, at) for seat in before.seats)
        if actor is None and not self.server.closing and not sent_back and picture(view) != picture(before):
            assert at >= before.deadline - 0.001, f"A clock ran out early, at {at}: {before} became {view}"
            self._counts["timeout", before.phase.value if before.playing else "betting"] += 1

    def _settle(self, view, at, rules):
        assert view.boxes, "A dealt round has no result."
        nets, record = {}, []
        for (user, _), box, shown in zip(view.players, view.boxes, view.results, strict=True):
            outcomes, net = result_of(view, box, rules)
            assert (outcomes, net) == (shown.outcomes, shown.net), (
                "The result does not follow from the cards."
            )
            nets[user] = net = int(net)
            self.server.house[self.server.season] -= net
            self.server.history[user].append(Played(self.server.season, int(at), outcomes, _staked(box), net))
            record.append(([list(hand.cards) for hand in box.hands], net))
            for each in box.side_bets:
                self._counts["side bet", f"{each.bet} {'won' if each.line else 'lost'}"] += 1
            for outcome in outcomes:
                self._counts["hand", outcome] += 1
        self.rounds[view.number] = list(view.dealer), record
        self._counts["round", view.terms.pace] += 1
        self._counts["round", self.ref.kind.name] += 1
        return nets
