import io
import zipfile

import pytest
from PIL import Image

from tests.integration.test_forgetting import traces
from tests.support.pdfs import pdf
from turnkeep.transport import user_path
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract

NOTES = "# Home\n\nI live in Lisbon.\n\n# Hobbies\n\nI play the oboe.\n"


def ready(memory, name="notes.md", text=NOTES, **query):
    document = memory.upload(name, text.encode(), **query)
    memory.drain()
    return f"/documents/{document['id']}"


def test_a_fact_from_a_pdf_is_recalled_with_its_source_and_goes_when_that_is_erased(memory):
    file = pdf(
        ["Supplier notes"],
        ["For several years now Quenneville Labs has been located in", "Trondheim."],
        ["Quenneville Labs makes sensors."],
    )
    document = memory.upload("suppliers.pdf", file)
    assert (document["status"], document["pages"], document["media_type"]) == ("processing", 3, "application/pdf")
    memory.drain()
    found = memory.recall("What does Quenneville Labs make?", kinds=["fact"])
    source = {"id": document["id"], "name": "suppliers.pdf", "page": 3}
    assert (found["items"][0]["text"], found["items"][0]["document"]) == ("Quenneville Labs makes sensors.", source)
    assert "from suppliers.pdf, page 3" in found["context"]
    assert memory.fact("Trondheim")["sources"][0]["document"]["page"] == 2
    assert memory.recall("supplier notes", kinds=["document"])["items"][0]["document"]["page"] == 1
    assert memory.items("/turns") == memory.items("/conversations") == memory.recalled("sensors", kinds=["turn"]) == []

    memory.call("DELETE", f"/documents/{document['id']}", permanent=True)
    memory.drain()
    assert memory.recalled("Quenneville Labs") == memory.items("/documents") == traces(memory, "Quenneville") == []
    memory.upload("suppliers.pdf", file)
    memory.drain()
    assert memory.fact("sensors")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_text_is_read_back_and_a_second_upload_adds_nothing(memory, encoding):
    first, again = (memory.upload("notes.md", NOTES.replace("\n", "\r\n").encode(encoding)) for _ in range(2))
    memory.drain()
    read = memory.call("GET", f"/documents/{first['id']}")
    assert (again["id"], read["text"], read["status"], read["sections"], read["facts"]) == (
        first["id"],
        NOTES,
        "ready",
        2,
        2,
    )


def test_a_form_gives_the_file_and_its_name(memory):
    reply = memory.http.post(user_path(memory.name, "/documents"), files={"file": ("notes.md", NOTES)})
    assert (reply.status_code, reply.json()["media_type"]) == (202, "text/markdown")
    memory.drain()


def test_an_edit_withdraws_the_old_versions_facts_and_keeps_the_ids_of_the_others(memory):
    path = ready(memory)
    kept = memory.fact("Lisbon")["id"]
    memory.call("PATCH", path, {"name": "me.md", "text": NOTES.replace("the oboe", "chess")})
    assert memory.request("PATCH", path, {"text": "Too soon."}).status_code == 409
    assert memory.call("GET", path)["text"] == NOTES
    memory.drain()
    assert memory.statuses() == {"I live in Lisbon.": "current", "I play chess.": "current"}
    assert (memory.fact("Lisbon")["id"], memory.fact("chess")["sources"][0]["document"]["name"]) == (kept, "me.md")
    assert "oboe" not in str(memory.call("GET", "/export"))


def test_the_trash_keeps_a_document_for_seven_days(memory, clock):
    path = ready(memory)
    memory.call("DELETE", path)
    assert memory.items("/documents") == memory.recalled("oboe") == []
    assert [(item["kind"], item["text"]) for item in memory.items("/trash")] == [("document", "notes.md")]
    memory.call("POST", f"{path}/restore")
    assert memory.recalled("oboe")
    memory.call("DELETE", path)
    clock.advance(days=6)
    assert not memory.run_job("cleanup").get("trash_erased")
    clock.advance(days=2)
    memory.run_job("cleanup")
    assert memory.request("GET", path).status_code == 404 and memory.facts() == []


def test_of_an_image_only_the_metadata_is_kept(memory):
    Image.new("RGB", (30, 20)).save(file := io.BytesIO(), "PNG")
    memory.upload("no suffix", file.getvalue(), channel="album")
    memory.run_job("cleanup")
    (image,) = memory.items("/documents")
    assert (image["media_type"], image["width"], image["height"], image["status"]) == ("image/png", 30, 20, "ready")
    memory.call("DELETE", "/channels/album", permanent=True)
    assert memory.call("GET", "/export")["conversations"] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 and then nothing", "damaged"),
        (pdf([]), "OCR"),
        (pdf(["Hush"], password="x"), "password"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not text"),
        ("Zoë".encode("cp1252"), "cp1252"),
    ],
    ids=["empty", "damaged", "scan", "locked", "binary", "legacy"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(memory, content, cause):
    reply = memory.http.post(user_path(memory.name, "/documents"), content=content, params={"name": "file"})
    assert reply.status_code == 422 and cause in reply.json()["detail"]
    assert memory.items("/documents") == []


def test_an_estimate_stores_nothing_and_says_whether_it_fits(make_memory):
    memory = make_memory(document_seconds=5)
    small, large = (memory.upload("a.md", NOTES.encode() * n, "/documents/estimate") for n in (1, 2000))
    assert (small["sections"], small["fits"], large["sections"], large["fits"]) == (2, True, 4000, True)
    assert small["limit_seconds"] < large["seconds"] < large["limit_seconds"]
    assert memory.items("/documents") == []


def test_a_document_past_its_time_limit_leaves_nothing_and_can_be_sent_again(make_memory, clock):
    memory = make_memory(batch_turns=1)
    document = memory.upload("notes.md", NOTES.encode())
    extract(memory.runtime, memory.id)
    consolidate(memory.runtime, memory.id)
    assert memory.fact("Lisbon")
    clock.advance(minutes=4)
    memory.drain([consolidate])
    memory.drain()
    failed = memory.call("GET", f"/documents/{document['id']}")
    assert (failed["status"], failed["text"], memory.facts(), memory.items("/entities")) == ("failed", "", [], [])
    assert "time limit of 180 s" in failed["error"] and memory.call("GET", "/backlog")["pending"] == 0
    assert memory.call("GET", ready(memory))["facts"] == 2


def test_an_edit_that_fails_leaves_the_earlier_version(memory, monkeypatch):
    path, read = ready(memory), RuleExtractor.extract
    monkeypatch.setattr(
        RuleExtractor,
        "extract",
        lambda p, turns: 1 / 0 if "poison" in str([t.content for t in turns]) else read(p, turns),
    )
    memory.call("PATCH", path, {"text": "# A\n\nI keep bees.\n\n# B\n\npoison\n"})
    memory.drain()
    failed = memory.call("GET", path)
    assert (failed["status"], failed["text"]) == ("failed", NOTES) and "earlier version stands" in failed["error"]
    assert set(memory.statuses()) == {"I live in Lisbon.", "I play the oboe."}


def test_forgetting_a_word_reaches_a_documents_text_and_name(memory):
    path = ready(memory, "Vexilla plans.txt", "I visited Vexilla. I play the oboe.")
    memory.call("POST", "/forget", {"about": "Vexilla", "permanent": True, "confirm": True})
    memory.drain()
    assert traces(memory, "Vexilla") == [] and memory.call("GET", path)["text"].endswith("I play the oboe.")


def test_an_old_document_does_not_replace_newer_facts(memory):
    memory.say("I live in Oslo.")
    ready(memory, at="2019-05-01T00:00:00Z")
    assert (memory.fact("Oslo")["status"], memory.fact("Lisbon")["status"]) == ("current", "superseded")


def test_an_erased_document_comes_back_only_on_purpose(memory):
    memory.call("DELETE", ready(memory), permanent=True)
    query = {"name": "notes.md", "unless_erased": True}
    assert memory.http.post(user_path(memory.name, "/documents"), content=NOTES, params=query).status_code == 409
    assert ready(memory) == ready(memory, unless_erased=True) and len(memory.items("/documents", channel="*")) == 1


def test_a_vast_blank_stretch_makes_no_section_too_long(memory):
    assert memory.upload("blank.txt", b"hello\n\n" + b" " * 600_000 + b"x")["sections"] == 2


def docx(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf", pdf(["My sister Anna works at Nor-", "vik Labs."])),
        ("a.docx", docx("My sister Anna works at Norvik Labs.")),
        (
            "page",
            b"<!DOCTYPE html><p>My sister <b>Anna</b> works at Norvik&nbsp;Labs.<script>x()</script>",
        ),
        ("a.md", b"My sister Anna works at [Norvik Labs](https://norvik.example/a_(b))."),
    ],
    ids=["pdf", "docx", "html", "link"],
)
def test_the_words_of_a_document_are_read_without_their_form(memory, name, content):
    memory.upload(name, content)
    memory.drain()
    assert memory.fact("works at")["text"] == "My sister Anna works at Norvik Labs."


def test_front_matter_says_who_wrote_it_and_when(memory):
    memory.upload("a.md", b"---\nauthor: Ivo Lind\ndate: 2021-03-04\n---\n\nI live in Split.\n")
    memory.drain()
    (fact,) = memory.facts()
    assert (fact["subject"], fact["occurred_at"][:10]) == ("Ivo Lind", "2021-03-04")
