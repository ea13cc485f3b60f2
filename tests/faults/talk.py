"""What the crew does in rooms and memory. Most stories go on for as long as the storm does."""

import asyncio

from tests.faults.checker import ENDED


async def chatter(run, person, office, room, whom_to_ask):
    """A person posts, now and then in a thread, and mostly asks agents."""
    random, room, posted = run.random_for(person.who, room), office.rooms[room], []
    async for _ in run.rounds(random, at_least=3, pause=2.5):
        where = {"thread": random.choice(posted)} if posted and random.random() < 0.2 else {}
        text = f"{random.choice(whom_to_ask)} A note {office.tag(room)}"
        message = await person.call("chat_post", room=room, text=text, **where)
        posted.append(message["thread"] or message["id"])


async def chime_in(run, agent, office):
    """An external agent reads only now and then, so it is often held, and then may post again."""
    random, room, seen = run.random_for(agent.who), office.rooms["plaza"], 0
    async for number in run.rounds(random, at_least=3, pause=4):
        if number and random.random() < 0.5:
            seen = max([seen, *(message["seq"] for message in await agent.read(room, seen))])
        for _ in range(random.randint(1, 2)):
            call = await agent.attempt("chat_post", room=room, text=f"An outside note {office.tag(room)}")
            if call.status == 200:
                break
            assert call.answer["reason"] == "held", call.answer


async def ping_pong(run, office):
    """Two agents ask each other for ever, and only the budget ends it."""
    person, room = office.owner, office.rooms["rally"]

    async def ended():
        request = await person.call("request_get", request=asked["request"])
        return all(receipt["state"] in ENDED for receipt in request["receipts"])

    while not run.history.of("call", verb="request_stop"):
        serve = await person.call("chat_post", room=room, text=f"@ping A note {office.tag(room)}")
        asked = await person.call("chat_receipts", message=serve["id"])
        await run.until(ended, "the ping-pong to end")


async def tend_requests(run, office):
    """A person lets each paused request go on, but a ping-pong at most once."""
    random = run.random_for("tending")
    while True:
        for person in (office.owner, office["noor"]):
            for request in (await person.call("request_list", open=True))["requests"]:
                if request["paused"] and request["asker"] == person.handle:
                    again = run.history.of("call", verb="request_continue", args={"request": request["id"]})
                    stops = request["room"] == office.rooms["rally"] and (again or random.random() < 0.5)
                    await person.attempt(
                        "request_stop" if stops else "request_continue", request=request["id"]
                    )
        await asyncio.sleep(1)


async def remember(run, member):
    random = run.random_for(member.who, "memory")
    async for _ in run.rounds(random, at_least=1, pause=8):
        words = " ".join(f"{random.getrandbits(32):x}" for _ in range(6))
        text = f"A note {run.history.new_tag([member.who])} {words}"
        await member.call("memory_create", scope="private", type="decision", text=text)


async def look_around(run, member, rooms):
    """It tries rooms that are not its own, by their ids, and searches for a word that every text has."""
    random = run.random_for(member.who, "looking")
    async for number in run.rounds(random, at_least=2, pause=6):
        room = rooms[number % len(rooms)]
        await member.attempt("chat_read", room=room)
        await member.attempt("chat_post", room=room, text=f"A stray note {run.history.new_tag([])}")
        await member.call("chat_search", query="note")
        await member.call("memory_query")
