"""One server's books, for the length of one transaction."""

from bot.bank.bankrolls import CURRENT_SEASON, Bankroll, CurrentSeason, Holding
from bot.bank.events import JobScheduled
from bot.bank.stored import Change, Job
from bot.bank.transaction import ServerTransaction
from bot.chips import CEILING
from bot.place import Player
from bot.store.queries import jobs, ledger, members, removals, scores, servers
from bot.store.queries.members import Member
from bot.text.refusal import Refusal

DAY_SECONDS = 24 * 60 * 60
NO_SERVER = 0


class Books(ServerTransaction):
    @property
    def season_bankroll(self) -> CurrentSeason:
        return CurrentSeason(self, self.season)

    def bankroll(self, bankroll_id: int) -> Bankroll:
        if bankroll_id in (CURRENT_SEASON, self.season):
            return self.season_bankroll
        return Bankroll(self, bankroll_id)

    def wallet(self, user: int) -> int | None:
        """Like `balance`, `staked` and `holding`, this reads the current season."""
        return self.season_bankroll.wallet(user)

    def balance(self, user: int) -> int:
        return self.season_bankroll.balance(user)

    def staked(self, user: int) -> int:
        return self.season_bankroll.staked(user)

    def holding(self, user: int) -> Holding:
        return self.season_bankroll.holding(user)

    def member(self, user: int) -> Member:
        return self._note_bar(members.load(self.tx, self.server, user))

    def save_member(self, member: Member) -> None:
        members.save(self.tx, self.server, self._note_bar(member))

    def save_and_rerank(self, member: Member) -> None:
        """Save a member whose absence or ban may have changed. Final standings stay as they are."""
        self.save_member(member)
        reasons = (scores.LEFT if member.absent else 0) + (scores.BANNED if member.banned else 0)
        scores.set_unranked(self.tx, self.server, member.user, self.season, reasons)

    def enter(self, player: Player, *, absent: bool = False) -> Member:
        """Save the player's name and presence, and open their wallet for this season if they have none."""
        self.require_not_being_erased()
        member = self.member(player.id)
        if (member.name, member.absent) != (player.name, absent):
            member = member._replace(name=player.name, absent=absent)
            self.save_and_rerank(member)
        if self.wallet(player.id) is None:
            self.season_bankroll.open_wallet(player.id, self.terms.economy.starting_chips)
        return member

    def admit(self, player: Player) -> Member:
        """`enter`, but refuse a player who is banned or taking a break."""
        return self.require_not_barred(self.enter(player))

    def require_not_barred(self, member: Member) -> Member:
        if member.banned and member.banned_until:
            raise Refusal(
                "You are banned from this server's casino until {until:date}.", until=member.banned_until
            )
        if member.banned:
            raise Refusal("You are banned from this server's casino. An admin can lift the ban.")
        if member.break_until > self.now:
            raise Refusal("You are taking a break, which ends {until:when}.", until=member.break_until)
        return member

    def is_barred(self, user: int) -> bool:
        """Whether the member is banned or taking a break."""
        if user not in self.barred:
            self.member(user)
        return self.barred[user]

    def _note_bar(self, member: Member) -> Member:
        self.barred[member.user] = bool(member.banned) or member.break_until > self.now
        return member

    def require_first_time(self, key: str) -> None:
        if ledger.is_posted(self.tx, self.server, key):
            raise Refusal("That has been done already, and it counts once.")

    def require_room(self, user: int, amount: int) -> None:
        if self.holding(user).total + amount > CEILING:
            raise Refusal("That would take a balance past the ceiling of {most:chips}.", most=CEILING)

    def require_no_import(self) -> None:
        if self.row.importing:
            raise Refusal("Imported balances are being written to the books. Try again in a moment.")

    @property
    def being_erased(self) -> bool:
        removal = removals.load(self.tx, self.server)
        return bool(removal and removal.erasing)

    def require_not_being_erased(self) -> None:
        """Refuse while the server is being erased, since anything saved now would be erased too."""
        if self.being_erased:
            raise Refusal(
                "This server's old data is being erased, so that it starts afresh. "
                "Try again in a few minutes."
            )

    def record(self, admin: int, change: Change, member: int = 0, reason: str = "") -> None:
        """Add a line to the admins' log."""
        self.require_not_being_erased()
        logged = servers.LoggedChange(self.now, admin, change.kind, member, reason, change.details)
        servers.record_change(self.tx, self.server, logged)

    def schedule(self, job: Job, due_at: int) -> None:
        """Have the `Scheduler` run the job at `due_at`. Scheduling the same job again changes its time."""
        jobs.add(self.tx, self.server, job.kind, job.details, due_at)
        self.emit(JobScheduled(self.server))

    def schedule_within(self, job: Job, seconds: int) -> None:
        """`schedule`, unless the job is already due that soon, so that frequent calls never postpone it."""
        if not self.now < jobs.due_at(self.tx, self.server, job.kind, job.details) <= self.now + seconds:
            self.schedule(job, self.now + seconds)

    def unschedule(self, job: Job) -> None:
        jobs.cancel(self.tx, self.server, job.kind, job.details)
