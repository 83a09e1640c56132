"""Whether the code that screens, masks and blanks text takes more than linear time on a long, repetitive one."""

import time
from collections.abc import Callable

from benchmarks import report
from turnkeep_services.extraction.screening import read_requests
from turnkeep_services.forgetting.blanking import blanked
from turnkeep_services.forgetting.sentences import find_passage
from turnkeep_services.forgetting.wording import Phrases
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.language.sensitivity import has_sensitive_words

Reader = Callable[[str], object]

_SMALL, _GROWTH = 20_000, 8
_MOST_GROWTH = 20
_SAMPLES = 3


def _mask(text: str) -> object:
    return mask_secrets(f"password {text}", "my password")


def _blank_a_name(text: str) -> str:
    hits = Phrases(["Johnson"], spared=["Emily Johnson"]).spans(text)
    return blanked(text, find_passage(text, hits).holding, kept=hits)


def _find_each_line(text: str) -> bool:
    lines = [f"{line} {number}" for number, line in enumerate(text.splitlines())]
    return all(map(Phrases(lines).search, lines))


# Each with the pieces that, repeated, give it the most to do.
_READERS: dict[str, tuple[Reader, tuple[str, ...]]] = {
    "requests to forget": (
        lambda text: read_requests(f"forget {text}"),
        ("forget my ", "don't save that, ", "please ", "ok, forget my a. ", "<think ", "<think>"),
    ),
    "passwords": (_mask, ("password ", "password is ", "password=", "pin 1 ", "://a:", "key is 'a ", "a")),
    "keys and card numbers": (_mask, ("1", "4111 ", "sk-", "eyJ", "-----BEGIN RSA PRIVATE KEY-----\nMIIE")),
    "sensitive words": (has_sensitive_words, ("a", "1", "$ ", "not ")),
    "blanking a name": (_blank_a_name, ("Johnson and Emily Johnson. ",)),
    "finding many phrases": (_find_each_line, ("I walked along the river and thought about item\n",)),
}


def _time_reading(read: Reader, piece: str, size: int) -> float:
    text = piece * (size // len(piece))
    times = []
    for _ in range(_SAMPLES):
        started = time.process_time()
        read(text)
        times.append(time.process_time() - started)
    return min(times)


def _measure_growth(read: Reader, piece: str) -> float:
    return _time_reading(read, piece, _GROWTH * _SMALL) / _time_reading(read, piece, _SMALL)


def main() -> int:
    print(f"The time for {_GROWTH} times the text, as a multiple, on the piece where it is greatest.")
    worst = {name: max(_measure_growth(read, piece) for piece in pieces) for name, (read, pieces) in _READERS.items()}
    return not report.targets([(name, growth, "at most", _MOST_GROWTH) for name, growth in worst.items()])


if __name__ == "__main__":
    raise SystemExit(main())
