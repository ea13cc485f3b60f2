import asyncpg
from hypothesis import given, settings
from hypothesis import strategies as st

from crewroom.chat import terms
from tests.support.crew import eventually

TEXTS = [
    "Deploying the Café service to staging",
    "数据库迁移已经完成了",
    "请review一下user_id字段",
    "don't use 100% of the CPU & it's fine",
    "デプロイが完了しました",
    "नमस्ते दुनिया",
]
SEARCHES = {
    "deploy STAGING": [0],
    "cafe": [0],
    "ｃａｆé": [0],
    "数据库": [1],
    "迁移 完成": [1],
    "了": [4, 1],
    "库": [1],
    "数据完成": [],
    "review": [2],
    "user_id": [2],
    "字段 review": [2],
    "100%": [3],
    "it's & | ! (fine": [3],
    "デプロイ": [4],
    "दुनिया": [5],
    "staging production": [],
    "%": [],
    "": [],
}


async def found(person, query, **args):
    return [
        message["text"] for message in (await person.call("chat_search", query=query, **args))["messages"]
    ]


async def test_search_finds_words_and_chinese(crew):
    maya = await crew.person("maya")
    room = await maya.room("dev")
    for text in TEXTS:
        await maya.post(room, text)

    assert {query: [TEXTS.index(text) for text in await found(maya, query)] for query in SEARCHES} == SEARCHES


async def test_search_follows_edits_finds_file_names_and_narrows(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    dev, ops = await maya.room("dev"), await maya.room("ops")
    file = await maya.upload("roadmap.pdf", b"%PDF")
    message = await maya.post(dev, "apples", attachments=[file["id"]])
    await maya.call("chat_edit", message=message["id"], text="pears")
    await ben.post(ops, "more pears")

    assert await found(maya, "apples") == []
    assert await found(maya, "roadmap") == await found(maya, "pears", room=dev) == ["pears"]
    assert await found(maya, "pears", author="ben") == await found(maya, "pears", limit=1) == ["more pears"]


async def test_search_and_mention_counts_follow_edits_deletes_and_private_rooms(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    dev, hidden = await ben.room("dev", "maya"), await ben.room("hidden", private=True)
    first, second, third = [await ben.post(dev, text) for text in ("pears @maya @all", "pears", "pears @all")]
    await ben.post(hidden, "pears @all in private")

    async def seen():
        # One match comes from the latest messages, and a page that they cannot fill from the index.
        newest, every = await found(maya, "pears", limit=1), await found(maya, "pears")
        assert newest == every[:1]
        return (await maya.call("room_get", room=dev))["mentions"], every

    assert await seen() == (2, ["pears @all", "pears", "pears @maya @all"])
    await ben.call("chat_delete", message=third["id"])
    await ben.call("chat_edit", message=first["id"], text="plums")
    assert await seen() == (0, ["pears"])
    await ben.call("chat_edit", message=second["id"], text="pears @MAYA @maya")
    assert await seen() == (1, ["pears @MAYA @maya"])


async def test_search_uses_its_index_although_row_security_is_forced(crew, cluster_url):
    maya = await crew.person("maya")
    await maya.post(await maya.room("dev"), "needle")
    admin = await asyncpg.connect(cluster_url, database=crew.database_url.rpartition("/")[2])
    await admin.execute(
        """
        INSERT INTO messages (workspace_id, id, room, seq, author, text, terms)
        SELECT workspace_id, n, room, n, author, 'hay', 'hay' FROM messages, generate_series(2, 20000) n;
        SELECT gin_clean_pending_list('messages_terms_idx');
        ANALYZE;
        """
    )

    assert await found(maya, "needle") == ["needle"]

    # A connection reports its counters when it closes.
    await crew.node.pool.expire_connections()
    await maya.call("room_list")
    scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'messages_terms_idx'"
    await eventually(lambda: admin.fetchval(scans), patience=30)
    await admin.close()


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(max_codepoint=127)) | st.text("aZ9_ ", min_size=90))
def test_ascii_text_has_the_terms_that_it_would_have_among_other_letters(text):
    assert [*terms.of_text(text), "ж"] == terms.of_text(f"{text} ж")
