"""A Discord on 127.0.0.1, for what a simulation in one process cannot show: overlap, faults and kills.

    async with Loopback() as discord, BotProcess(discord) as bot:
        await bot.start()
        guild = discord.guild()
        channel, ana = guild.channel(), guild.member("ana")
        await ana.slash(channel, "blackjack", bet="100")
        answer = await ana.click(channel.table, "Deal")

Start reading at `server.Loopback`, `world.Member` and `process.BotProcess`. Nothing is imported here,
because the launcher would carry it into the process whose memory and start-up are being measured.
"""
