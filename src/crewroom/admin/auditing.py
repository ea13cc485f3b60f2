"""Writes a verb's entry in the audit log, in the transaction that makes its change."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from crewroom.admin import audit
from crewroom.admin.audit import Act, Area, Credential
from crewroom.admin.audit_rules import DOORS, NAMES, Rule, rule_for
from crewroom.kernel import verbs
from crewroom.kernel.calls import Call, Caller, Change, Visit, reacts_to
from crewroom.kernel.shapes import Input, Output
from crewroom.kernel.verbs import Handler, Verb
from crewroom.people.doors import KNOCKED, Knock
from crewroom.people.handles import folded

# A stranger must not be able to fill a table that nobody can empty.
FAILURES_AN_HOUR = 1_000
FAILURES_AN_HOUR_FROM_ONE_ADDRESS = 50


@verbs.witness
async def _run_and_record(verb: Verb, run: Handler, context: Call | Visit, args: Input) -> Output:
    if (rule := rule_for(verb)) is None:
        return await run(context, args)
    if isinstance(context, Visit):
        async with context.call() as call:
            act = await _act(call, verb, rule, args)
        audited = _Audited(context.node, context.caller, context, act, progress=context.progress)
        return await run(audited, args)
    act = await _act(context, verb, rule, args)
    output = await run(context, args)
    if act:
        await audit.record(context, act)
    return output


@dataclass(frozen=True)
class _Audited(Visit):
    """A verb that opens its own transactions is recorded in the first one that writes."""

    inner: Visit
    """It may be part of another verb's transaction."""
    act: Act | None
    recorded: list[Act] = field(default_factory=list)

    @asynccontextmanager
    async def call(self) -> AsyncIterator[Call]:
        async with self.inner.call() as call:
            yield call
            wrote = await call.db.fetchval("SELECT pg_current_xact_id_if_assigned() IS NOT NULL")
            if self.act and wrote and not self.recorded:
                await audit.record(call, self.act)
                self.recorded.append(self.act)


async def _act(call: Call, verb: Verb, rule: Rule, args: Input) -> Act | None:
    given, shown = args.model_dump(mode="json", exclude_unset=True), rule.shown.split()
    subject = await _named(call, rule.subject, given.pop(rule.subject, None))
    details = {name: await _named(call, name, given.pop(name)) for name in shown if name in given}
    if address := given.get("base_url"):
        # Where a provider's key is sent matters most. The rest of an address may hold a secret.
        with suppress(ValueError):
            details["host"] = urlsplit(address).hostname
    if given:
        details["also"] = sorted(given)
    if rule.subject == "approval":
        asked = await call.db.fetchrow(
            "SELECT tool, risk FROM approvals WHERE id = $1 AND risk IN ('dangerous', 'always_confirm')",
            getattr(args, rule.subject),
        )
        if asked is None:
            return None
        details |= dict(asked)
    return Act(
        action=verb.name,
        area=rule.area,
        actor=call.caller.handle,
        subject=subject or "",
        details=details,
        credential=_credential(call.caller),
        address=call.caller.address,
    )


async def _named(call: Call, name: str, value: Any) -> Any:
    if name not in NAMES or not isinstance(value, str):
        return value
    return (
        await call.db.fetchval(NAMES[name], folded(value) if name in ("member", "agent") else value) or value
    )


def _credential(caller: Caller) -> Credential:
    if caller.via:
        return "bot"
    if caller.connection:
        return "connection"
    if caller.by_cookie:
        return "browser"
    return "token" if caller.token else "none"


@reacts_to(KNOCKED)
async def record_a_knock(change: Change, knock: Knock) -> None:
    if knock.refusal and await _enough_failures(change, knock.address):
        return
    credential = DOORS[knock.verb]
    area: Area = "operator" if credential == "operator" else "members" if credential == "none" else "sign_in"
    entered = area == "sign_in" and not knock.refusal
    act = Act(
        action=knock.verb,
        area=area,
        actor=knock.member if entered else None,
        subject="" if entered else knock.member or "",
        credential=credential,
        address=knock.address,
        refusal=knock.refusal,
    )
    await audit.record(change, act)


async def _enough_failures(change: Change, address: str) -> bool:
    return bool(
        await change.db.fetchval(
            "SELECT count(*) >= $2 OR count(*) FILTER (WHERE address = $1) >= $3 FROM audit_log"
            " WHERE refusal IS NOT NULL AND at > now() - interval '1 hour'",
            *(address, FAILURES_AN_HOUR, FAILURES_AN_HOUR_FROM_ONE_ADDRESS),
        )
    )
