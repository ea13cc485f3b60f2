"""Mail is read as a mail client would read it."""

import base64
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crewroom.mail.incoming import bodies, reading
from crewroom.wire.text import UNSTORABLE
from tests.support.incoming_mail import raw_mail
from tests.support.marks import full


def read(raw, envelope_sender=None):
    return reading.read(raw, envelope_sender)[0]


def multipart(kind, *parts, boundary=b"b"):
    head = b"Content-Type: multipart/%s; boundary=%s\r\n\r\n" % (kind, boundary)
    return head + b"".join(b"--%s\r\n%s\r\n" % (boundary, part) for part in parts) + b"--%s--\r\n" % boundary


def files(letter):
    return [(each.name, each.content) for each in letter.attachments]


@pytest.mark.parametrize(
    ("declared", "written_in", "text"),
    [
        ("gb2312", "gb18030", "朱镕基 €"),
        ('"ISO-8859-1"', "cp1252", "“café” €5"),
        ("Shift_JIS", "cp932", "①会議"),
        ("iso-2022-jp", "iso2022_jp", "会議"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("big5", "cp950", "會議"),
        ("koi8-r", "koi8-r", "привет"),
        ("windows-874", "cp874", "สวัสดี"),
        ("utf-16", "utf-16", "你好"),
        ("us-ascii", "utf-8", "café"),
        ("x-unknown", "utf-8", "café"),
        ("unknown-8bit", "cp1252", "café"),
        ("base64", "utf-8", "café"),
        ("unicode_escape", "utf-8", r"C:\new"),
    ],
)
def test_text_and_headers_are_read_in_their_charset(declared, written_in, text):
    encoded = base64.b64encode(text.encode(written_in)).decode()
    letter = read(
        raw_mail(
            f"Re: =?{declared.strip(chr(34))}?B?{encoded}?=",
            encoded,
            content_type=f"text/plain; charset={declared}",
            content_transfer_encoding="Base64",
        )
    )
    assert (letter.subject, letter.text) == (f"Re: {text}", text)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n", b"\r"])
def test_headers_are_unfolded_and_decoded(line_end):
    raw = raw_mail(
        "=?utf-8?B?5L2g5Q==?=\r\n =?UTF-8?B?pb0=?= 世界 =?utf-8?Q?a=0D=0ABcc:_x?=",
        "one\r\ntwo\0",
        sender='"Müller, Ann" <ann@Example.COM>',
        to="=?utf-8?Q?Sc=C3=B6ut,_S?= <scout@x.org>, bob@x.org (Bob), team: 张三@例子.中国;, nobody",
        date="Thu, 31 Dec 2026 10:00:00 +0100 (CET)",
        message_id="bare@example.com",
        references="<a@x>,\r\n\t<b@x>",
        in_reply_to="<b@x> (Bob's)",
    )
    letter = read(raw.replace(b"\r\n", line_end))
    assert letter.subject == "你好 世界 a Bcc: x"
    assert (letter.sender_name, letter.sender) == ("Müller, Ann", "ann@example.com")
    assert letter.to == ("scout@x.org", "bob@x.org", "张三@例子.中国")
    assert (letter.message_id, letter.in_reply_to) == ("<bare@example.com>", "<b@x>")
    assert letter.references == ("<a@x>", "<b@x>")
    assert letter.date == datetime(2026, 12, 31, 9, tzinfo=UTC)
    assert letter.text == "one\ntwo\ufffd"


def test_raw_headers_that_are_not_utf8_are_in_the_charset_of_the_body():
    assert read("Subject: 会议\nContent-Type: text/plain; charset=gbk\n\n".encode("gbk")).subject == "会议"


@pytest.mark.parametrize(
    "sender",
    [
        '"boss@example.com" <eve@evil.test>',
        "boss@example.com <eve@evil.test>",
        "=?utf-8?B?PGJvc3NAZXhhbXBsZS5jb20+LA==?= <eve@evil.test>",
        "eve@evil.test (<boss@example.com>)",
    ],
)
def test_a_name_does_not_pass_for_an_address(sender):
    assert read(raw_mail(sender=sender)).sender == "eve@evil.test"


def test_a_mail_with_no_headers_is_from_its_envelope_and_is_known_again_on_another_way():
    letter = read(b"Just words.\r\n\r\nAnd more.\r\n", "ann@example.com")
    assert (letter.sender, letter.text) == ("ann@example.com", "Just words.\n\nAnd more.")
    assert (letter.date, letter.message_id, letter.robot) == (None, None, None)
    bare = raw_mail(message_id=None)
    assert read(b"Received: by x\n" + bare.replace(b"\r", b"")).digest == read(bare).digest != letter.digest


def test_flowed_text_is_joined():
    text = "A long \r\nline.\r\n> Quoted \r\n> too\r\n From here\r\n-- \r\nAnn"
    assert read(raw_mail(text=text, content_type="text/plain; format=flowed")).text == (
        "A long line.\n> Quoted too\nFrom here\n-- \nAnn"
    )
    assert (
        read(raw_mail(text="你 \r\n好", content_type="text/plain; format=flowed; delsp=yes")).text == "你好"
    )


@pytest.mark.parametrize(
    ("headers", "name"),
    [
        (
            b"Content-Disposition: attachment;\r\n filename*1*=%8A.pdf; filename*0*=utf-8'zh'%E6%8A%A5%E5%91",
            "报告.pdf",
        ),
        (b"Content-Disposition: attachment; filename=a.pdf; filename*=iso-8859-1''%E9.pdf", "é.pdf"),
        (b'Content-Type: application/pdf; name="=?gb2312?B?sai45g==?=.pdf"', "报告.pdf"),
        (b'Content-Disposition: attachment; filename="a; \\"b\\".txt"', 'a; "b".txt'),
        (b"Content-Disposition: attachment; filename=two words.txt", "two words.txt"),
        (b'Content-Disposition: attachment; filename="../..\\up.txt"', "up.txt"),
        (b"Content-Type: image/png", "attachment.png"),
    ],
)
def test_attachments_keep_their_names(headers, name):
    letter = read(multipart(b"mixed", b"\r\nSee this.", headers + b"\r\n\r\nbytes"))
    assert (letter.text, files(letter)) == ("See this.", [(name, b"bytes")])


@pytest.mark.parametrize(
    "raw",
    [
        b"Content-Type: multipart/mixed\n\nHello there",
        b"Content-Type: multipart/mixed; boundary=b\n\nHello there",
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello there",
        b"Content-Type: multipart/mixed; boundary=x\n\n--b\nContent-Type: text/plain\n\nHello there\n--b--",
        b"Content-Transfer-Encoding: base64\n\nSGVs*bG8g\ndGhlcmU",
        b"Content-Transfer-Encoding: base64\n\nSGVsbG8=\nIHRoZXJl",
        b"Content-Transfer-Encoding: quoted-printable\n\nHel= \nlo=20there",
        b"Content-Transfer-Encoding: 9bit\nContent-Type: text\n\nHello there",
        b"Subject: no blank line\nHello there",
        b"From ann Thu Dec 31\nSubject: x\nstray line\nContent-Transfer-Encoding: base64\n\nSGVsbG8gdGhlcmU=",
    ],
)
def test_broken_mime_still_gives_its_text(raw):
    assert read(raw).text == "Hello there"


def test_a_forwarded_mail_is_shown_and_attached():
    inner = b"From: Bob <bob@x.org>\r\nSubject: Plans\r\n" + multipart(
        b"mixed", b"\r\nOn Friday.", b"Content-Type: text/csv; name=a.csv\r\n\r\n1,2", boundary=b"bb"
    )
    letter = read(multipart(b"mixed", b"\r\nSee below.", b"Content-Type: message/rfc822\r\n\r\n" + inner))
    assert letter.text.startswith("See below.\n\n---")
    assert letter.text.endswith("From: Bob <bob@x.org>\nSubject: Plans\n\nOn Friday.")
    assert files(letter) == [("Plans.eml", inner), ("a.csv", b"1,2")]


def test_the_plain_part_is_read_and_the_html_shows_its_attached_picture():
    mail = EmailMessage()
    mail.set_content("Plain words")
    mail.add_alternative('<b>Rich</b> <img src="cid:logo@x">', subtype="html")
    mail.get_payload()[1].add_related(b"\x89PNG", "image", "png", cid="<logo@x>")
    letter = read(mail.as_bytes())
    assert (letter.text, letter.html) == ("Plain words", '<b>Rich</b> <img src="cid:logo@x">')
    assert [(each.content_id, each.content) for each in letter.attachments] == [("logo@x", b"\x89PNG")]


def test_html_alone_is_read_as_a_person_sees_it():
    html = """<html><head><meta charset="gbk"><title>Title</title><style>p {color: red}</style></head>
        <p>你好 <b>Scout</b>,<br>see <a href="https://x.org/a">this</a> &amp;
        <a href="https://x.org/">https://x.org</a>.<ol><li>one<li>two</ol>
        <table><tr><td>a<td>1<tr><td>b<td>2</table><blockquote>said<br>before</blockquote><pre>a\n  b</pre>
        <div style="DISPLAY: none !important">Unseen</div><div style="font-size:0">Unseen
        <span style="font-size:12px">Seen</span></div>"""
    assert read(b"Content-Type: text/html\n\n" + html.encode("gbk")).text == (
        "你好 Scout,\nsee this <https://x.org/a> & https://x.org.\n\n1. one\n2. two\n\na | 1\nb | 2\n\n"
        "> said\n> before\n\na\n  b\n\nSeen"
    )


def test_html_runs_nothing_and_fetches_nothing():
    html = r"""<base href="//far.test"><link rel=stylesheet href=//far.test><script>far()</script>
        <meta http-equiv=refresh content="0;//far.test"><style>@import "//far.test";</style>
        <img src="https://far.test/a" srcset="//far.test 2x" onerror="far()"><img src="//far.test">
        <img src="/far"><img src="data:image/svg+xml;base64,far"><video poster=//far.test></video>
        <table background=//far.test><tr>
        <td style="color: rgb(1, 2, 3); background: url(//far.test)">x</table>
        <p style="background: u\72l(//far.test); background-image: image-set('//far.test'); position: fixed">
        <iframe src=//far.test></iframe><svg><image href=//far.test /></svg><object data=//far.test></object>
        <form action=//far.test><input type=image src=//far.test></form><a href="javascript:far()">a</a>
        <a href="/far" ping=//far.test>b</a><a href="data:text/html,far">c</a>
        <a href="https://near.test">d</a>"""
    cleaned = read(raw_mail(text=html, content_type="text/html")).html
    assert "far" not in cleaned
    assert "fixed" not in cleaned
    assert 'style="color:rgb(1, 2, 3)"' in cleaned
    assert 'href="https://near.test" target="_blank" rel="noopener noreferrer nofollow"' in cleaned


@pytest.mark.parametrize(
    "html",
    [
        full("<div>" * 400_000),
        full("<div>" + "".join(f"<b title={n}>" for n in range(9_000)) + "</div>" + "<p>x</p>" * 9_000),
    ],
    ids=["deep", "multiplying"],
)
def test_html_that_costs_too_much_is_read_as_its_text(html):
    letter = read(raw_mail(text=f"<p>Hello &amp; bye</p>{html}", content_type="text/html"))
    assert (letter.html, letter.text[:11]) == (None, "Hello & bye")


def test_a_wrong_byte_spoils_nothing_else_in_a_long_text():
    text = read(b"Content-Type: text/plain; charset=gbk\r\n\r\n\xff" + "镕".encode("gbk") * 50_000).text
    assert text == "\ufffd" + "镕" * 50_000


def test_what_lies_past_the_limits_is_attached(monkeypatch):
    monkeypatch.setattr(bodies, "HTML_LIMIT", 100)
    rich = read(raw_mail(text="<p>word" * 100, content_type="text/html"))
    assert rich.text.count("word") == 14 and dict(files(rich))["whole-html.txt"].count(b"word") == 100
    encoded = read(b"Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n" * 5)
    assert "unread-parts.txt" in dict(files(encoded))
    many = read(multipart(b"mixed", *(b"\r\npart %d" % n for n in range(50_000))))
    assert many.text.endswith("part 199")
    assert b"part 49999" in dict(files(many))["unread-parts.txt"]
    deep = read(b"Content-Type: message/rfc822\n\n" * 5_000 + b"\nThe core")
    assert [name for name, _ in files(deep)] == ["forwarded.eml", "unread-parts.txt"]
    long = read(b"\r\nword " * 300_000)
    assert [name for name, _ in files(long)] == ["whole-text.txt"]


@pytest.mark.parametrize("filler", ["(", '"', ";", "=?a?q?", "a@b,", "<", "\\", " a", ";a*0*=", "\n ", '\\"'])
def test_an_endless_header_is_cut(filler):
    for name in ("to", "content_type", "references", "date", "authentication_results"):
        assert read(raw_mail(**{name: filler * 40_000})).subject == "Hello"


PIECES = [
    *(f"{name}: ".encode() for name in ("From", "To", "Subject", "Date", "Content-Type", "Content-ID")),
    *(
        b"Content-Disposition: attachment; filename*=",
        b"Content-Transfer-Encoding: base64\n",
        b"--b\n",
        b"--b--",
    ),
    *(b"multipart/mixed; boundary=b\n", b"multipart/alternative\n", b"message/rfc822\n", b"; charset="),
    *(b"utf-7", b"utf-16", b"idna", b"+2AA-", b"=?utf-7?q?", b"=?", b"?b?", b"?=", b"''", b"%00", b"a@b"),
    *(b"1 Jan 0001 00:00 +2359", b"31 Dec 9999 23:59 -2359", b"\r\n", b"\n", b"\n\n"),
    *(bytes([each]) for each in b'<>"(),:;\\ =*\0\xff'),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=40).map(b"".join))
def test_no_bytes_crash_it(raw):
    letter = read(raw)
    lines = [
        letter.subject,
        letter.sender,
        letter.sender_name,
        *letter.to,
        *(name for name, _ in files(letter)),
    ]
    assert not UNSTORABLE.search("".join([*lines, letter.text]))
    assert all(len(line.splitlines()) <= 1 for line in lines)


@pytest.mark.parametrize(
    "headers",
    [
        {"auto_submitted": "Auto-Replied (vacation)"},
        {"auto_submitted": "auto-generated; owner=x"},
        {"precedence": "bulk"},
        {"list_id": "<a.example.com>"},
        {"list_unsubscribe": "<mailto:a@example.com>"},
        {"return_path": "<>"},
        {"sender": "MAILER-DAEMON@example.com"},
        {"sender": "MAILER-DAEMON"},
        {"sender": "Shop <do-not-reply@example.com>"},
        {"reply_to": "noreply+7@example.com"},
        {"sender": "news-request@example.com"},
        {"content_type": "multipart/report; report-type=disposition-notification"},
        {"x_auto_response_suppress": "DR, OOF, AutoReply"},
        {"x_autoreply": "yes"},
        {"subject": "Automatic reply: Hello"},
        {"subject": "自动回复：Hello"},
    ],
    ids=str,
)
def test_a_robot_is_known(headers):
    assert read(raw_mail(**headers)).robot


@pytest.mark.parametrize(
    "headers",
    [
        {"auto_submitted": "no"},
        {"precedence": "first-class"},
        {"x_auto_response_suppress": "DR, RN"},
        {"sender": "bruno.reply@example.com"},
        {"sender": "noreply@example.com", "reply_to": "ann@example.com"},
        {"subject": "Out of office next week?"},
        {"disposition_notification_to": "ann@example.com"},
    ],
    ids=str,
)
def test_a_person_is_not_taken_for_one(headers):
    assert read(raw_mail(**headers)).robot is None
