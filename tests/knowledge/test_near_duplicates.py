from pathlib import Path

from tests.knowledge.entries import texts

PAIRS = [
    line.split(" | ")
    for line in (Path(__file__).parent / "samples" / "alike.txt").read_text(encoding="utf-8").splitlines()
]
# Each shares its small words, or its heading, with an entry that it has nothing to do with.
UNLIKE = {
    "Always write tests for the API": "Always write docs for the CLI",
    "We use Redis for the cache": "We use S3 for the files",
    "Review and release process: sign each tag": "Review and release process: squash merges",
    "所有接口必须进行鉴权": "所有图片必须进行压缩",
    "禁止使用全局变量": "禁止使用同步请求",
}


async def test_a_rule_in_other_words_is_shown_its_twin_and_nothing_else(crew):
    maya = await crew.person("maya")
    saved = [{"type": "convention", "text": text} for text in [*dict(PAIRS), *UNLIKE]]
    await maya.call("memory_import", scope="global", entries=saved)

    async def like(text):
        return [
            each["text"]
            for each in (await maya.call("memory_similar", scope="global", text=text))["memories"]
        ]

    shown = {first: await like(second) for first, second in PAIRS}
    assert [first for first, similar in shown.items() if similar != [first]] == [
        "Functions stay under fifty lines",
        "密钥不得提交到代码仓库",
    ]
    assert [await like(text) for text in UNLIKE.values()] == [[]] * len(UNLIKE)
    assert await texts(maya, query="dependency") == ["Dependencies are pinned to exact versions"]
    assert await texts(maya, query="migrations") == ["Never edit a released migration"]
