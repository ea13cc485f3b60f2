"""The OIDC provider's own page."""

import re

from tests.web.browsing import button

BEN = {"sub": "b-1", "email": "ben@acme.example", "email_verified": True, "name": "Ben Adler"}


async def kept_on_this_machine(page):
    """The provider's page links to a style sheet on the internet."""
    await page.route(re.compile("^https://"), lambda route: route.abort())
    return page


async def authorize(page, sub):
    await page.get_by_placeholder("sub").fill(sub)
    await button(page, "Authorize").click()
