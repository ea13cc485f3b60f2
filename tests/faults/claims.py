"""Two external agents race for tasks. The winner dawdles until its claim lapses, and then delivers anyway."""

import asyncio

LONG_ENOUGH = 3_600


async def race(run, office):
    random, person, agents = run.random_for("claims"), office.owner, [office["bolt"], office["dash"]]
    async for number in run.rounds(random, at_least=1, pause=8):
        dawdles = number == 0 or random.random() < 0.6
        await person.call("routing_set", timeout_seconds=1 if dawdles else LONG_ENOUGH)
        task = (await person.call("worklist_create", title=f"A job {office.tag()}"))["id"]
        claims = await _all_claim(agents, task)
        if dawdles:
            await run.until_task(person, task, state="open")
            await person.call("routing_set", timeout_seconds=LONG_ENOUGH)
            # The next claim may be the same agent's, which must not revive its old receipt.
            claims += await _all_claim(random.sample(agents, random.randint(1, 2)), task)
        for agent, receipt in claims:
            await agent.attempt("dispatch_deliver", task=task, receipt=receipt, answer=f"Done {office.tag()}")
        await person.call("dispatch_accept", task=task)


async def _all_claim(agents, task):
    calls = await asyncio.gather(*(agent.attempt("dispatch_claim", task=task) for agent in agents))
    return [
        (agent, call.answer["receipt"])
        for agent, call in zip(agents, calls, strict=True)
        if call.status == 200
    ]
