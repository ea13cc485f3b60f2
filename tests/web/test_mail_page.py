"""Mail as its owner sees it: in over real SMTP and IMAP, and out to a real Mailpit."""

import asyncio
import base64
import re

import pytest
from playwright.async_api import expect

from tests.support.correspondents import ANN, SCOUT, deliver, letter, threads_of, until_mail, with_mailpit
from tests.support.dkim_keys import publish_keys
from tests.support.dovecot import Dovecot
from tests.support.mailpit import running_mailpit, text_of
from tests.support.model_server import runs, says
from tests.web.browsing import PHONE, assert_accessible, button, refuse, sidebar_link
from tests.web.crew_pages import approval, assert_accessible_in_both_themes, dialog, fill, row, section

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
SHOWN_WHOLE = "() => frames[0].innerHeight >= frames[0].document.documentElement.offsetHeight"


def listed(page, text=""):
    return section(page, "Threads").get_by_role("link").filter(has=page.locator("time"), has_text=text)


def card(page, name):
    return page.get_by_role("article", name=name)


@pytest.mark.full
async def test_a_thread_promises_no_guard_over_an_external_agent(crew, page_for):
    await with_mailpit(crew)
    maya = await crew.person("maya")
    await maya.call("agent_create", handle="scout", engine="external")
    await deliver(crew, letter("Hello", "Order 12", ANN))
    page = await page_for(maya, "/mail")
    await listed(page, "Order 12").click()
    await expect(page.get_by_role("note")).to_contain_text("Crewroom cannot guard")
    await expect(button(page, "Trust this thread")).to_have_count(0)


async def test_a_mail_is_answered_and_its_draft_revised_edited_and_sent(crew, page_for):
    mailpit = await with_mailpit(crew)
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("echo Friday"), says("It ships on Friday."), says("Friday, Ann.")])
    page = await page_for(maya, "/mail")
    await expect(section(page, "Threads")).to_contain_text(f"{SCOUT} through the SMTP server")
    await expect(section(page, "Threads")).to_contain_text(f"127.0.0.1:{crew.smtp_port}")

    text = "When does <b>it</b> ship?\n\nOn Monday, scout wrote:\n> We have your order."
    asked = letter(text, "Order 12", f"Ann Lee <{ANN}>", files=[("order.txt", b"One lamp")])
    await deliver(crew, asked)
    await expect(sidebar_link(page, "Mail").get_by_role("img", name="1 unread")).to_be_visible()
    await page.goto("/needs-me")
    await page.get_by_role("link", name="Open").click()
    await expect(page).to_have_url(re.compile("/mail/mail_"))
    await expect(sidebar_link(page, "Mail")).to_have_text("Mail")
    await expect(sidebar_link(page, "Order 12")).to_have_count(0)

    came = card(page, f"Mail from {ANN}")
    await expect(came).to_contain_text("Sender not verified")
    await expect(came.get_by_text("When does <b>it</b> ship?")).to_be_visible()
    await expect(came.get_by_text("We have your order.")).to_be_hidden()
    await came.get_by_text("Quoted text").click()
    await expect(came.get_by_text("We have your order.")).to_be_visible()
    file = await page.request.get(await came.get_by_role("link", name="order.txt").get_attribute("href"))
    assert await file.body() == b"One lamp"
    await expect(page.get_by_role("note")).to_contain_text("Guarded")
    await expect(approval(page, "scout")).to_contain_text("A stranger’s mail may have put it up to this")
    await approval(page, "scout").get_by_role("button", name="Allow").first.click()

    draft = card(page, f"Draft to {ANN}")
    await expect(draft).to_contain_text("It ships on Friday.")
    await came.get_by_role("list", name="Receipts").get_by_role("button").first.click()
    await expect(page.get_by_role("complementary")).to_contain_text("echo Friday")
    await page.go_back()
    await page.get_by_label("Tell scout how to revise the draft").fill("Shorter, please.")
    await page.keyboard.press("Enter")
    await expect(draft).to_contain_text("Friday, Ann.")
    await expect(listed(page, "Order 12")).to_contain_text("Draft")
    await assert_accessible_in_both_themes(page)

    await button(draft, "Edit").click()
    await fill(draft, {"Text": "Friday at noon, Ann.", "Cc": "bo"})
    await page.reload()
    await button(draft, "Send").click()
    await expect(draft.get_by_role("alert")).to_contain_text("“bo” is not a mail address")
    assert await mailpit.mails() == []
    await fill(draft, {"Cc": "Bo Li <bo@example.com>"})
    await button(draft, "Send").click()

    (reply,) = await mailpit.until()
    assert text_of(reply).startswith("Friday at noon, Ann.")
    assert (reply["To"], reply["Cc"], reply["Subject"]) == (ANN, "bo@example.com", "Re: Order 12")
    assert reply["In-Reply-To"] == reply["References"] == asked["Message-ID"]
    await expect(card(page, f"Mail to {ANN}")).to_contain_text(re.compile("Sent.*Edited and approved"))

    await button(page, "Trust this thread").click()
    await button(dialog(page), "Trust this thread").click()
    await expect(page.get_by_role("note")).to_have_count(0)
    await page.goto("/search?q=ship")
    await page.get_by_role("link").filter(has_text=ANN).filter(has_text="Order 12").click()
    await expect(came).to_be_in_viewport()


@pytest.mark.full
async def test_an_account_is_connected_and_its_mail_answered_from_needs_me(crew, page_for, monkeypatch):
    dovecot = await crew.extras.enter_async_context(Dovecot.running())
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    box = dovecot.mailbox("help@example.org")
    box.set_password("dummy")
    (logins := crew.folder / "logins").write_text("help@example.org:dummy")
    secured = ("--smtp-tls-cert", dovecot.certificate, "--smtp-tls-key", dovecot.key)
    mailpit = await crew.extras.enter_async_context(
        running_mailpit(crew.folder, *secured, "--smtp-auth-file", logins)
    )
    await crew.restart_server(mail_private_hosts="127.0.0.1")
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("We open at nine.")])
    page = await page_for(maya, "/mail")

    await page.get_by_role("link", name="Set up this mailbox").click()
    await button(page, "Connect an account").click()
    form = dialog(page)
    await fill(form, {"Mail address": "someone@icloud.com"})
    # A click beside the dialog loses nothing that was typed.
    await page.mouse.click(5, 5)
    await expect(form.get_by_label("IMAP server")).to_have_value("imap.mail.me.com")
    await expect(form.get_by_label("SMTP security")).to_have_value("starttls")
    servers = {"IMAP server": "127.0.0.1", "IMAP port": str(dovecot.tls_port)}
    servers |= {"SMTP server": "127.0.0.1", "SMTP port": str(mailpit.port)}
    await fill(form, {"Mail address": box.address, "Password": "wrong", **servers})
    await expect(form.get_by_label("Provider")).to_have_value("")
    await button(form, "Test and save").click()
    await expect(form.get_by_role("alert")).to_contain_text("password")
    await assert_accessible(page)
    await fill(form, {"Password": "dummy"})
    await button(form, "Test and save").click()
    await expect(row(page, "Check now")).to_contain_text(f"{box.address}Connected")
    await expect(section(page, "Threads")).to_contain_text(f"Write to {box.address}")

    asked = letter("When do you open?", "Hours", to=box.address)
    await box.receive(asked.as_bytes())
    await button(page, "Check now").click()
    await expect(listed(page, "Hours")).to_contain_text("Draft")
    await refuse(page, "mail_get")
    await sidebar_link(page, "Needs me").click()
    item = card(page, f"scout has a draft for {ANN}")
    await expect(item.get_by_role("alert")).to_be_visible()
    await expect(button(item, "Discard")).to_be_enabled()
    await expect(button(item, "Send")).to_be_disabled()
    await page.unroute_all()
    await button(item, "Try again").click()
    await expect(item).to_contain_text(re.compile("When do you open.*Re: Hours.*We open at nine", re.S))
    await button(item, "Edit").click()
    await fill(form, {"Text": "We open at ten."})
    await button(form, "Save as a draft").click()
    await expect(item).to_contain_text("We open at ten.")
    await assert_accessible(page)
    await button(item, "Send").click()

    (reply,) = await mailpit.until()
    assert text_of(reply).startswith("We open at ten.")
    assert (reply["From"].addresses[0].addr_spec, reply["In-Reply-To"]) == (box.address, asked["Message-ID"])
    await expect(item).to_have_count(0)


@pytest.mark.full
async def test_html_fetches_nothing_and_a_mail_that_did_not_leave_is_tried_again_on_a_phone(crew, page_for):
    visitors = []
    tracker = await asyncio.start_server(lambda _, to: (visitors.append(to), to.close()), "127.0.0.1", 0)
    await crew.extras.enter_async_context(tracker)
    spy = f"http://127.0.0.1:{tracker.sockets[0].getsockname()[1]}"
    await crew.restart_server(smtp=True)
    maya = await crew.person("maya")
    await crew.external(maya, "scout")
    news = letter("Our news", "Newsletter", Auto_Submitted="auto-generated")
    news.add_alternative(
        f"""<link rel="stylesheet" href="{spy}/a"><style>@import "{spy}/b";</style>
        <h1 style="background: url({spy}/c)">Our news</h1><img src="{spy}/pixel.gif" alt="A pixel">
        <table background="{spy}/d" width="900"><tr><td><img src="cid:logo@example.com" alt="Logo"></table>
        <script>document.body.append("It ran")</script><p style="height: 300px">The end</p>
        <blockquote>Last month's news</blockquote>""",
        subtype="html",
    )
    news.get_payload()[1].add_related(PIXEL, "image", "gif", cid="<logo@example.com>", filename="logo.gif")
    await deliver(crew, news)
    page = await page_for(maya, "/mail", **PHONE)
    await expect(listed(page, "Newsletter")).to_contain_text("Set aside")
    await listed(page, "Newsletter").click()

    came, frame = card(page, f"Mail from {ANN}"), page.frame_locator("iframe")
    await expect(frame.get_by_role("img", name="Logo")).to_have_js_property("naturalWidth", 1)
    await expect(frame.locator("body")).not_to_contain_text("It ran")
    await expect(frame.get_by_text("Last month's news")).to_be_hidden()
    await frame.get_by_text("Quoted text").click()
    await page.wait_for_function(SHOWN_WHOLE)
    await expect(frame.get_by_text("Last month's news")).to_be_visible()
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await assert_accessible(page, iframes=False)
    # The frame's policy must hold by itself, had the sanitiser let a picture through.
    bare = await page.context.browser.new_page()
    await bare.set_content(f'{await page.locator("iframe").get_attribute("srcdoc")}<img src="{spy}/e">')
    await bare.close()
    assert visitors == []

    await expect(came).to_contain_text("scout was not woken: a program sent this")
    await button(came, "Give it to scout").click()
    await expect(came.get_by_role("list", name="Receipts")).to_contain_text("scout")
    await button(page, "Archive").click()
    await expect(section(page, "Threads")).to_contain_text("Nothing is here")

    await button(page, "New mail").click()
    await fill(dialog(page), {"To": "bo@example.com", "Subject": "Lunch", "Text": "At one?"})
    await button(dialog(page), "Send").click()
    await expect(card(page, "Mail to bo@example.com").get_by_role("alert")).to_be_visible()
    mailpit = await with_mailpit(crew)
    await button(page, "Try again now").click()
    assert [each["Subject"] for each in await mailpit.until()] == ["Lunch"]
    await expect(card(page, "Mail to bo@example.com")).to_contain_text("Sent")
    await button(page, "Write a reply yourself").click()
    await fill(dialog(page), {"Text": "Or two?"})
    await button(dialog(page), "Send").click()
    first, second = await mailpit.until(2)
    assert (second["Subject"], second["In-Reply-To"]) == ("Re: Lunch", first["Message-ID"])
    await button(page, "Mark as unread").click()
    await expect(listed(page, "Lunch").get_by_role("img", name="Unread")).to_be_visible()


@pytest.mark.full
async def test_many_threads_are_paged_searched_and_tidied_and_a_mailbox_is_set_up(crew, page_for):
    await crew.restart_server(smtp=True)
    maya = await crew.person("maya")
    for handle in ("scout", "clerk"):
        await crew.external(maya, handle)
    for number in range(51):
        await maya.call("mail_write", agent="clerk", to=[ANN], subject=f"No. {number}", text="Hi", send=False)
    page = await page_for(maya, "/mail")
    await expect(listed(page)).to_have_count(50)
    await button(page, "Show older").click()
    await expect(listed(page)).to_have_count(51)
    await page.get_by_label("Search mail").fill("37")
    await expect(listed(page)).to_have_count(1)
    await listed(page, "No. 37").click()
    await button(page, "Discard").click()
    await expect(section(page, "Thread")).to_contain_text("A discarded draft")
    await page.get_by_label("Search mail").fill("")
    await expect(listed(page)).to_have_count(50)
    await button(page, "Tidy this list").click()
    await page.get_by_role("menuitem", name="Delete the first 50").click()
    await button(dialog(page), "Delete").click()
    await expect(listed(page)).to_have_count(1)
    await expect(page.get_by_role("main")).to_contain_text("This thread is not here")
    assert [each["subject"] for each in await threads_of(maya, folder="all")] == ["No. 0"]

    await page.get_by_label("Mailbox", exact=True).select_option("scout")
    await page.get_by_role("link", name="Settings of scout").click()
    await page.get_by_label("An address, or a domain").fill("@example.com, bo@example.org")
    await button(page, "Add").click()
    await button(page, "Remove bo@example.org").click()
    await expect(row(page, "bo@example.org")).to_have_count(0)
    await fill(page, {"From one sender": "0"})
    await button(page, "Save").click()
    await expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    await button(row(page, "Webhook"), "Turn on").click()
    await expect(dialog(page)).to_contain_text((await maya.call("mailhook_get"))["url"])
    await button(dialog(page), "Done").click()
    await expect(button(page, "New secret")).to_be_visible()
    await assert_accessible_in_both_themes(page)

    await publish_keys(crew)
    await deliver(crew, letter(subject="Signed"), sign=True)
    assert (await until_mail(maya, "received"))["set_aside"] == "sender_budget"
    await page.get_by_role("switch", name="Take and send mail").click()
    await expect(section(page, "Threads")).to_contain_text("Off")
    (mailbox,) = [each for each in (await maya.call("mailbox_list"))["mailboxes"] if each["agent"] == "scout"]
    assert (mailbox["enabled"], mailbox["listed_senders"]) == (False, ["@example.com"])
    await page.evaluate("localStorage.setItem('crewroom.language', 'zh')")
    await page.goto("/needs-me")
    await card(page, "scout 有邮件超出了额度").get_by_role("link", name="打开").click()
    await page.get_by_role("link").filter(has_text="Signed").click()
    await expect(card(page, f"来自 {ANN} 的邮件")).to_contain_text(re.compile("已验证，在名单中.*额度已用完"))
