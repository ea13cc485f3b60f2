"""Whom a provider's account may sign in as in a workspace, and whether it may join one."""

from crewroom.kernel.calls import Change
from crewroom.kernel.refusals import Forbidden
from crewroom.kernel.sign_in_settings import SignInProvider
from crewroom.people import members, sign_up, workspaces
from crewroom.people.handles import EVERYONE, LONGEST, folded, is_handle_character
from crewroom.people.identities import records
from crewroom.people.identities.accounts import Account

_LINK_IT = "sign in another way and link it in Settings > Account"


async def member_for(
    change: Change, provider: SignInProvider, account: Account, *, invited: bool
) -> str | None:
    """The handle to sign in as, or None for someone who may join. Anyone else is refused."""
    found = await records.matches(change, account)
    if same := next((each for each in found if each.is_same and each.linked), None):
        found = [same]
    if not all(each.active for each in found):
        raise Forbidden(
            "member_removed", "You were removed from this workspace. Ask one of its admins to restore you."
        )
    if same:
        return same.member
    # An address that now belongs to another account at the same provider has changed hands.
    owners = {each.member for each in found if each.linked and not each.has_another}
    if len(owners) == 1 and not any(each.is_same for each in found):
        return owners.pop()
    if invited:
        return None
    if found:
        raise _refusal("not_linked", provider, account, f"If you are a member, {_LINK_IT}.")
    if folded(provider.join or "") == (await workspaces.current(change)).slug and _may_join(
        provider, account
    ):
        return None
    if await sign_up.is_open_to(change, account.verified_domains):
        return None
    raise stranger(provider, account)


def _may_join(provider: SignInProvider, account: Account) -> bool:
    return not provider.join_domains or bool(account.verified_domains & provider.join_domains)


def stranger(provider: SignInProvider, account: Account) -> Forbidden:
    """It reads the same whether or not a member has the unverified email."""
    ways = f"If you are a member, {_LINK_IT}. If not, ask for an invitation."
    if account.email and account.email not in account.verified_emails:
        why = f"{provider.label} does not vouch for that email, so it counts for nothing here."
        return _refusal("email_unverified", provider, account, f"{why} Verify it there and try again. {ways}")
    return _refusal("not_linked", provider, account, ways)


def _refusal(reason: str, provider: SignInProvider, account: Account, advice: str) -> Forbidden:
    return Forbidden(
        reason,
        f"The {provider.label} account {account.known_as} is not linked to anyone here. {advice}",
        provider=provider.label,
        account=account.known_as,
    )


async def free_handle(change: Change, account: Account) -> str:
    """A suggestion. It is never made from the email, which other members are not shown."""
    wish = (
        account.name.partition(" ")[0]
        if "@" in account.username or not account.username
        else account.username
    )
    stem = "".join(filter(is_handle_character, folded(wish).replace(".", "-")))[: LONGEST - 2]
    if "@" in wish or not any(map(str.isalnum, stem)):
        return ""
    for handle in [stem, *(f"{stem}{number}" for number in range(2, 10))]:
        if handle != EVERYONE and await members.find(change, handle) is None:
            return handle
    return ""
