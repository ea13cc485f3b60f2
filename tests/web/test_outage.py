from playwright.async_api import expect

from tests.web.browsing import composer, message, unsent, write


async def test_the_app_says_that_the_database_is_away_and_sends_what_was_kept(
    crew, launch, page_for, superuser
):
    page = await page_for(launch.maya, launch.path)
    await expect(composer(page)).to_be_visible()
    database = crew.database_url.rpartition("/")[2]
    await superuser.execute(f"ALTER DATABASE {database} CONNECTION LIMIT 0")
    await superuser.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", database
    )

    await write(page, "Still there?")
    banner = page.get_by_role("status").filter(has_text="database is not answering")
    await expect(banner).to_be_visible()
    await superuser.execute(f"ALTER DATABASE {database} CONNECTION LIMIT -1")

    await expect(banner).to_be_hidden()
    await expect(unsent(page)).to_have_count(0)
    await expect(message(page, "Still there?")).to_be_visible()
    assert await launch.texts() == ["Still there?"]
