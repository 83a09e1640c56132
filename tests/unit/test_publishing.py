import pytest

from turnkeep_schemas.errors import Conflict, FieldError, NotFound, Overloaded, TooLarge, Unavailable
from turnkeep_schemas.turns import Accepted, Turn
from turnkeep_services.transfer.chat_history import publishing
from turnkeep_services.transfer.chat_history.records import Attachment, Record


class Service:
    """Raises these errors, one for each request, and then accepts everything."""

    def __init__(self, *errors):
        self.errors = list(errors)
        self.batches, self.uploads, self.skipped = [], [], []

    def send_turns(self, user, turns):
        if self.errors:
            raise self.errors.pop(0)
        self.batches.append((user, turns))
        return Accepted(ids=[], accepted=len(turns), duplicates=0)

    def send_document(self, user, upload):
        if self.errors:
            raise self.errors.pop(0)
        self.uploads.append(upload)

    def report_skipped(self, record, why):
        self.skipped.append(f"{record.place}: {why}")

    def publish(self, records, user="ana", channel=None):
        destination = publishing.Destination(self.send_turns, self.send_document, self.send_turns, self.report_skipped)
        return publishing.publish_records(records, destination, user, channel)


def make_records(count, **fields):
    return [Record(f"line {number}", turn=Turn(content=f"Turn {number}", **fields)) for number in range(count)]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(publishing.time, "sleep", lambda seconds: None)


def test_turns_go_in_batches():
    service = Service()
    assert service.publish(make_records(450)).accepted == 450
    assert [len(turns) for _, turns in service.batches] == [200, 200, 50]


def test_a_turn_keeps_its_own_channel_but_not_its_own_user():
    service = Service()
    tally = service.publish(make_records(1) + make_records(1, user="bo", channel="work"), channel="home")
    ((user, turns),) = service.batches
    assert (user, [turn["channel"] for turn in turns], tally.reassigned) == ("ana", ["home", "work"], 1)


def test_a_refused_batch_goes_again_without_the_turns_that_were_named():
    service = Service(Conflict("Nothing was accepted.", [FieldError("turns.1.id", "is taken")]))
    tally = service.publish(make_records(3))
    assert (tally.accepted, tally.skipped, service.skipped) == (2, 1, ["line 1: id: is taken"])


def test_a_full_backlog_is_waited_out_but_a_long_outage_is_not():
    assert Service(*[Overloaded("Full.")] * 20, *[Unavailable("Away.")] * 5).publish(make_records(1)).accepted == 1
    with pytest.raises(Unavailable):
        Service(*[Unavailable("Away.")] * 6).publish(make_records(1))


def test_an_attachment_has_an_author_of_its_own_and_a_refused_one_is_skipped():
    service = Service(TooLarge("Too long."))
    records = [Record(name, attachment=Attachment(name, "I hum.", None)) for name in ("big.txt", "cv.txt")]
    assert service.publish(records).attachments == 1
    assert service.skipped == ["big.txt: an attachment: Too long."]
    assert [(upload.speaker, upload.unless_erased) for upload in service.uploads] == [("The author of cv.txt", True)]


def test_what_was_read_is_published_although_a_chosen_chat_is_missing():
    def read():
        yield from make_records(2)
        raise NotFound("The source has no chat x.")

    service = Service()
    with pytest.raises(NotFound):
        service.publish(read())
    assert [len(turns) for _, turns in service.batches] == [2]
