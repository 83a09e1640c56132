"""Publishes each line of standard input, as "Speaker: words", straight to the Redis stream.

echo "Ana: I keep bees." | python examples/producer.py team
"""

import sys

from turnkeep import Producer


def main(user: str) -> None:
    with Producer() as producer:
        for line in filter(None, map(str.strip, sys.stdin)):
            speaker, _, words = line.partition(": ")
            producer.publish(user, {"speaker": speaker, "content": words} if words else line, conversation="standup")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "team")
