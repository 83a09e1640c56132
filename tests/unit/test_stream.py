import fakeredis

from turnkeep_infra.stream import TurnStream


def test_entries_come_again_until_they_are_finished():
    stream = TurnStream(fakeredis.FakeRedis())
    stream.publish(["one", "two"])
    first = stream.read(10, 0)
    assert [entry.raw for entry in first] == [b"one", b"two"]
    stream.finish(first[:1])
    assert stream.read(10, 0) == first[1:]
    assert stream.length() == 1
