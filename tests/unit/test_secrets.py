import json

import pytest

from turnkeep_schemas.settings import Settings
from turnkeep_services.core.redaction import redact_entry
from turnkeep_services.documents import sections
from turnkeep_services.language.secrets import MASK, Masker, mask_secrets

# Put together here, so that no scanner takes this file for a leak.
STRIPE = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"
GITHUB = "ghp" + "_" + "a1B2" * 9
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + ("MIIEow1BAAKCAQEA" * 4 + "\n") * 30 + "-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("wording", "secret"),
    [
        ("My wifi password is {}.", "hunter2"),
        ("My password is {}.", "sunshine"),
        ("My password is {} and I live in Lund.", "Tr0ub4dor&3"),
        ("The passphrase is {}.", "correct horse battery staple"),
        ("The password for the guest wifi is {}", "blue-tiger-moon"),
        ("The password to Office365 is {}.", "Maple!Leaf"),
        ('My password is "{}".', "the red door"),
        ("I changed my Netflix password to {} yesterday.", "Xk9#plm2"),
        ("I changed my password. It's now {}.", "Xk9#plm2"),
        ("My password's {}.", "hunter2"),
        ("{} is my router password.", "Hunter22"),
        ("Log in with user ana, password {}, then wait.", "s3cr3t!x"),
        ("wifi password: {}", "sunshine"),
        ("Mein Passwort ist {}.", "Sommer2024"),
        ("DB_PASSWORD={}\nDB_HOST=db1", "pa55-word"),
        ('{{"dbPassword": "{}", "port": 5432}}', "sunshine"),
        ("My PIN is {}.", "4821"),
        ("The PIN for my Visa card is {}.", "4821"),
        ("The garage door code is {}.", "90210#"),
        ("My Stripe key is {}.", STRIPE),
        ("Use {} for the deploy.", GITHUB),
        ("Our Mapbox API key is {}.", "9f8e7d6c5b4a"),
        ("The Acme key is {}.", "9f8e7d6c5b4a39281706"),
        ("Authorization: Bearer {}", "abc123def456ghi789"),
        ("Here:\n{}\nThanks.", PEM),
        ("It is at postgres://app:{}@db.example.com/shop.", "p@ss-w0rd"),
        ("Fetch https://example.com/a?page=2&access_token={}&x=1", "abcd1234efgh"),
        ("My card is {}, expiry 12/27.", "4111 1111 1111 1111"),
        ("Pay with {} 12/27.", "5555-5555-5555-4444"),
        ("Amex {}.", "378282246310005"),
    ],
    ids=lambda value: value[:30],
)
def test_a_secret_is_masked_and_nothing_else(wording, secret):
    assert mask_secrets(wording.format(secret)) == wording.format(MASK)
    assert mask_secrets(wording.format(MASK)) == wording.format(MASK)


def test_an_old_and_a_new_password_are_both_masked():
    assert mask_secrets("I changed my password from hunter2 to hunter3.").count(MASK) == 2


@pytest.mark.parametrize(
    "text",
    [
        "My password is too short.",
        "My password is expired.",
        "The password is in the drawer.",
        "My password manager is 1Password.",
        "I forgot my password and my flight is BA2490.",
        "I forgot the password to Netflix.",
        "A good password is essential.",
        "The password must be 12 characters.",
        "I changed my PIN in 2019.",
        "Pin numpy to 1.26, and pin 13 is the LED.",
        "My zip code is 90210.",
        "The key is consistency, and the secret is butter.",
        "The Jira key is PROJ-1234.",
        "The token limit is 128000.",
        'password = os.environ["DB_PASSWORD"]',
        "def log_in(password: str):",
        "postgres://app:${PASSWORD}@db/shop and https://example.com:8080/a@b",
        "My order is 4111 1111 1111 1112.",
        "Call +44 7700 900123 at 1717243200000.",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8 uses sk-learn.",
    ],
)
def test_ordinary_words_are_left_alone(text):
    assert mask_secrets(text) == text


KEPT = {
    "hunter2": "The wifi password is hunter2.",
    "Maple77": "My bank password is Maple77.",
    "4821": "My bank PIN is 4821.",
    STRIPE: f"For billing we use {STRIPE}.",
    GITHUB: f"My GitHub token is {GITHUB}.",
    "4111111111111111": "My Visa is 4111111111111111.",
    "pa55w0rd": "The database is at postgres://app:pa55w0rd@db/shop.",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("what's the wifi password?", ["hunter2"]),
        ("Guests are coming. Remind me of the Wi-Fi password", ["hunter2"]),
        ("What is the password for my bank?", ["Maple77"]),
        ("bank PIN", ["4821"]),
        ("my Stripe key", [STRIPE]),
        ("What's my GitHub token?", [GITHUB]),
        ("What is my credit card number?", ["4111111111111111"]),
        ("What's the database password?", ["pa55w0rd"]),
        ("What's my Netflix password?", []),
        ("Is the wifi fast?", []),
        ("How do I change the wifi password?", []),
        ("Which password manager do I use?", []),
        ("I lost my keys", []),
        ("Which credit card is best for travel?", []),
        ("Tell me about my bank", []),
    ],
)
def test_a_question_gets_only_the_secret_that_it_asks_for(question, expected):
    for shown in (
        " ".join(map(Masker(KEPT.values(), question).mask, KEPT.values())),
        mask_secrets(" ".join(KEPT.values()), question),
    ):
        assert [secret for secret in KEPT if secret in shown] == expected


def test_a_secret_is_masked_where_another_text_repeats_it():
    masker = Masker(["My password is hunter2.", "Got it: hunter2!", "My PIN is 2019."])
    assert masker.mask("Got it: hunter2!") == f"Got it: {MASK}!"
    assert masker.mask("I moved in 2019.") == "I moved in 2019."


def test_a_document_is_not_cut_inside_a_secret_or_hidden_text():
    hidden = "<private>" + "A line of the diary.\n\n" * 200 + "</private>"
    text = f"{'Some words. ' * 100}\n\n{PEM}\n\n{hidden}\n\nThe end."
    parts = sections.split(text)
    assert "".join(parts) == text
    assert any(PEM in part for part in parts) and any(hidden in part for part in parts)


def test_a_refused_entry_is_redacted_whether_or_not_it_parses():
    settings = Settings(redact_secrets=True)
    entry = json.dumps({"user": "ana", "content": 'Hi\npassword: "hunter2"', "metadata": {"pin": 4821}}).encode()
    assert json.loads(redact_entry(settings, entry)) == {
        "user": "ana",
        "content": 'Hi\npassword: "<redacted>"',
        "metadata": {"pin": "<redacted>"},
    }
    broken = redact_entry(settings, b"\xff" + entry[:-1])
    assert b"hunter2" not in broken and b"4821" not in broken and broken.startswith(b'\xff{"user": "ana"')
    assert redact_entry(settings, b'{"content":"Hi"}') == b'{"content":"Hi"}'
