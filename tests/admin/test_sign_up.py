from crewroom.admin import waitlist
from crewroom.kernel.duties import DUTIES_MOVED
from crewroom.kernel.shapes import Done
from tests.support.browsers import Browser
from tests.support.crew import eventually
from tests.support.sign_in_providers import ScriptedOidc, offer

ANN = {"name": "Ann Lee", "email": "ann@example.com", "note": "From the design team"}
JOINING = {"handle": "ann", "password": "a long password"}


async def asks(stranger, **args):
    return (await stranger.call("waitlist_join", **ANN | args))["url"].partition("#")[2]


async def answer(admin, name):
    item = next(each for each in (await admin.call("inbox_list"))["items"] if each["kind"] == "applicant")
    (chosen,) = [each for each in item["actions"] if each["name"] == name]
    await admin.call(chosen["verb"], **chosen["args"])
    return chosen["args"]


async def test_a_stranger_waits_is_admitted_and_joins_with_the_link_that_they_kept(crew, monkeypatch):
    maya, ben, ann = await crew.person("maya"), await crew.person("ben"), Browser(crew)
    assert (await maya.call("signup_get"))["mode"] == "invitation"
    assert await ann.call("waitlist_offer") == {"workspace": None}
    closed, absent = [await ann.refused("waitlist_join", **ANN, workspace=each) for each in ("acme", "none")]
    assert (closed.reason, closed.message) == ("no_waitlist", absent.message)
    await ben.refused("signup_set", mode="waitlist")
    await maya.call("signup_set", mode="waitlist")
    assert await ann.call("waitlist_offer") == {"workspace": "acme"}

    code, twin = await asks(ann), await asks(ann)
    assert await ann.call("waitlist_status", code=code) == {"workspace": "acme", "state": "waiting"}
    assert (await ann.refused("session_join", code=code, **JOINING)).reason == "dead_link"
    assert (await ben.call("inbox_list"))["items"] == []
    monkeypatch.setattr(waitlist, "MOST_WAITING", 2)
    assert (await ann.refused("waitlist_join", **ANN)).reason == "waitlist_full"
    assert (await ann.refused("waitlist_join", **ANN)).reason == "too_fast"

    rival, first = await crew.person("maya", "rival"), (await maya.call("waitlist_list"))["applicants"][0]
    assert (await rival.refused("waitlist_admit", applicant=first["id"])).status == 404
    assert await ann.call("waitlist_offer") == {"workspace": None}
    assert await answer(maya, "admit") == {"applicant": first["id"]}
    declined = await answer(maya, "decline")
    assert (await maya.refused("waitlist_admit", **declined)).reason == "no_such_applicant"
    assert [(await ann.call("waitlist_status", code=each))["state"] for each in (code, twin)] == [
        "admitted",
        "declined",
    ]
    assert (await ann.refused("session_join", code=twin, **JOINING)).reason == "dead_link"
    await ann.call("session_join", code=code, **JOINING)
    assert (await ann.call("session_get"))["me"]["role"] == "member"
    assert (await ann.refused("waitlist_status", code=code)).reason == "no_such_place"


async def test_an_unanswered_strangers_email_is_erased_although_nobody_else_asks(crew):
    maya = await crew.person("maya")
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    await maya.call("signup_set", mode="waitlist")
    await asks(Browser(crew))
    await crew.turn_back_clock(maya, "waitlist", "created_at", 91 * 24)
    await crew.turn_back_clock(maya, "duties", "due_at", 25)
    async with crew.node.change(workspace) as change:
        await change.emit(DUTIES_MOVED, Done())

    async def erased():
        async with crew.node.change(workspace) as change:
            return not await change.db.fetch("SELECT email FROM waitlist")

    await eventually(erased)


async def test_a_listed_domain_lets_in_only_verified_emails_and_never_a_removed_person(crew):
    maya = await crew.person("maya")
    policy = {"mode": "domains", "domains": ["@Acme.example"]}
    assert (await maya.refused("signup_set", **policy)).reason == "nobody_verifies"
    ann = {"sub": "a", "email": "ann@ACME.example", "email_verified": True, "name": "Ann"}
    with ScriptedOidc() as sso:
        await offer(crew, sso.variables())
        assert (await maya.refused("signup_set", mode="domains")).reason == "domains_needed"
        await Browser(crew).turned_away("sso", sso, ann)
        assert (await maya.call("signup_set", **policy))["domains"] == ["acme.example"]
        for other in (
            {"email_verified": False},
            {"email": "a@sub.acme.example"},
            {"email": "a@notacme.example"},
        ):
            assert (await Browser(crew).turned_away("sso", sso, ann | other)).status == 403
        assert await Browser(crew).sign_in("sso", sso, ann) == "ann"

        late = await Browser(crew).arrive("sso", sso, ann | {"sub": "b", "email": "bo@acme.example"})
        await maya.call("member_remove", member="ann")
        assert (await Browser(crew).turned_away("sso", sso, ann)).reason == "member_removed"
        (failed,) = (await maya.call("audit_list", failed=True))["entries"]
        assert (failed["subject"], failed["refusal"]) == ("ann", "member_removed")
        await maya.call("signup_set", mode="invitation")
        place = {"workspace": late["entrances"][0]["workspace"]["id"], "handle": "bo"}
        assert (await Browser(crew).refused("session_enter", ticket=late["ticket"], **place)).status == 403
