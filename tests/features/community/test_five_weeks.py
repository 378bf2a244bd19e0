"""Two servers in two time zones, left to run themselves from 2 March to 6 April.

New York's clocks go forward on 8 March, and Sydney's go back on 5 April. The bot is restarted every week,
and is down for two days over the end of the third.
"""

from functools import partial

from tests.club import said
from tests.features.community.helpers import (
    CARDS,
    at,
    be_down_until,
    headings,
    moments,
    new_role,
    places,
    posts,
    score,
    wait_until,
    with_news,
)

NEW_YORK, SYDNEY = "America/New_York", "Australia/Sydney"
MONDAYS = ("03-09", "03-16", "03-23", "03-30", "04-06")
WEDNESDAYS = ("03-04", "03-11", "03-18", "03-25", "04-02")  # The last is a Thursday, in the new season.
DOWN, UP = at("03-22 06:00"), at("03-24 06:00")
NETS = {
    NEW_YORK: [
        {"ana": 300, "ben": 200, "cho": -50},
        {"ana": 10, "ben": 90},
        {"ben": -20, "cho": 40},
        {"ana": -30, "cho": -10},
        {"ana": 70, "ben": 70, "cho": 5},
    ],
    SYDNEY: [{"cho": 25}, {"ana": 60, "cho": 50}, {"ben": 400, "ana": 1}, {"ben": 5}, {"ana": -5, "cho": 80}],
}
LAST_MINUTE = 1000  # Cho wins this in the last minute of New York's first week, which has 167 hours.


def podium(nets):
    ranked = sorted(nets.items(), key=lambda each: -each[1])
    return [
        ("🥇🥈🥉"[sum(other > net for other in nets.values())], name.title(), f"{net:+,}")
        for name, net in ranked
        if net > 0
    ]


class Server:
    def __init__(self, club, zone):
        self.club, self.zone, self.weeks = club, zone, [{} for _ in MONDAYS]
        self.champions, self.balances = [], {}

    async def set_up(self, **settings):
        self.crown = await new_role(self.club, "Champion")
        self.news = await with_news(
            self.club, time_zone=self.zone, champion_role=self.crown, big_win="0", **settings
        )

    async def play(self, week, nets):
        await score(self.club, **nets)
        for name, net in nets.items():
            self.weeks[week][name] = self.weeks[week].get(name, 0) + net
            self.balances[name] = self.balances.get(name, 1000) + net

    def podiums(self):
        return [places(post) for post in posts(self.news) if "The week's podium" in post]

    async def check(self, weeks_over):
        assert [sorted(each) for each in self.podiums()] == [
            sorted(podium(nets)) for nets in self.weeks[:weeks_over]
        ]
        for nets in self.weeks[:weeks_over]:
            if (best := max(nets.values())) > 0:
                self.champions = sorted(name.title() for name in nets if nets[name] == best)
        assert self.club.holders(self.crown) == self.champions


async def test_every_podium_role_and_season_is_right(club_with):
    async with club_with(CARDS) as club:
        await be_down_until(club, at("03-02 12:00"))
        york, sydney = Server(club, NEW_YORK), Server(club.another_server(), SYDNEY)
        await york.set_up(seasons="monthly")
        await sydney.set_up(seasons="quarterly", keep_wallets=True)
        await club.grant(club.cho, 5000)
        york.balances["cho"] = 5000

        async def check_season(server, *, over):
            assert ("Season 1 is over" in headings(server.news)) == over
            if over and server is york:
                final = sorted(york.balances.items(), key=lambda each: -each[1])
                assert [each[1:] for each in places(posts(york.news)[-1])] == [
                    (name.title(), f"{balance:,}")
                    for name, balance in final
                    if sum(week.get(name, 0) for week in york.weeks) > 0
                ]
                york.balances = {}
            elif over:
                assert places(posts(sydney.news)[-1]) == podium({"ben": 405, "cho": 75, "ana": 61})

        async def check_notice(server, ends_at):
            assert set(moments(posts(server.news)[-1])) == {ends_at}

        diary = [(at("03-08 23:59", NEW_YORK), partial(york.play, 0, {"cho": LAST_MINUTE}))]
        for server in (york, sydney):
            for week, (wednesday, monday) in enumerate(zip(WEDNESDAYS, MONDAYS, strict=True)):
                ends_at = at(monday, server.zone)
                diary.append((at(f"{wednesday} 12:00"), partial(server.play, week, NETS[server.zone][week])))
                if DOWN < ends_at < UP:
                    diary.append((UP + 60, partial(server.check, week + 1)))
                else:
                    diary.append((ends_at - 5, partial(server.check, week)))
                    diary.append((ends_at + 5, partial(server.check, week + 1)))
            ends_at = at("04-01", server.zone)
            diary.append((ends_at - 24 * 3600 + 5, partial(check_notice, server, ends_at)))
            diary.append((ends_at - 5, partial(check_season, server, over=False)))
            diary.append((ends_at + 5, partial(check_season, server, over=True)))
        diary += [(at(f"{monday} 18:00"), club.restart) for monday in MONDAYS if monday != "03-23"]
        diary.append((DOWN, partial(be_down_until, club, UP)))

        for moment, step in sorted(diary, key=lambda entry: entry[0]):
            await wait_until(club, moment)
            await step()

        week = "The week's podium"
        for server in (york, sydney):
            assert headings(server.news) == [*[week] * 4, "Season 1 ends", "Season 1 is over", week]
            await server.check(5)
            for name, balance in server.balances.items():
                assert await server.club.balance(getattr(server.club, name)) == balance
            hall = said(await server.club.slash(server.club.ana, "champions"))
            assert sorted(places(hall)) == sorted(place for nets in server.weeks for place in podium(nets))
        assert york.champions == ["Ana", "Ben"] and sydney.champions == ["Cho"]
        assert moments(posts(york.news)[5]) == [at("05-01", NEW_YORK)]
        assert moments(posts(sydney.news)[5]) == [at("07-01", SYDNEY)]
