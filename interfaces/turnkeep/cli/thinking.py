"""Commands that look at an entity, or question the memory as a whole."""

from typing import Annotated

import typer

from turnkeep.cli.terminal import (
    AsJson,
    Channel,
    User,
    errors,
    format_date,
    make_printable,
    open_client,
    out,
    print_fields,
    print_reply,
    print_table,
)
from turnkeep_schemas.base import GLOBAL_CHANNEL

app = typer.Typer(rich_help_panel="Thinking")


@app.command("profile")
def show_profile(name: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show all that is known of the entity with the closest name."""
    found = open_client().get_profile(user, name=name, channel=channel)
    if as_json:
        print_reply(found)
        return
    out.print(make_printable(f"{found.entity.name} ({found.entity.type})"), style="bold")
    print_fields(
        {
            "summary": found.summary,
            "reading": found.reading,
            "phones": [phone.value for phone in found.phones],
            "emails": [email.value for email in found.emails],
            "links": [link.value for link in found.links],
            "amounts": [amount.value for amount in found.amounts],
            "relations": [f"{one.relation} {'→' if one.outgoing else '←'} {one.name}" for one in found.relations],
            "open tasks": [task.text for task in found.open_tasks],
            "other matches": [match.name for match in found.other_matches],
        }
    )
    if found.timeline:
        rows = ((format_date(moment.at), moment.status, moment.text) for moment in found.timeline)
        print_table(("date", "status", "fact"), rows)


@app.command("dossier")
def show_dossier(name: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show an entity's profile as a card: money, dates and promises first."""
    found = open_client().get_dossier(user, name=name, channel=channel)
    if as_json:
        print_reply(found)
        return
    out.print(make_printable(f"{found.name} ({found.relationship})"), style="bold")
    for section in found.sections:
        out.print(make_printable("\n".join(["", section.title, *(f"  {line.text}" for line in section.lines)])))


@app.command("challenge")
def challenge_claim(claim: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show the facts that oppose or qualify a claim."""
    found = open_client().challenge(user, claim=claim, channel=channel or GLOBAL_CHANNEL)
    if as_json:
        print_reply(found)
    elif found.items:
        rows = ((f"{item.score:.2f}", item.stance, item.text, item.reason, item.id) for item in found.items)
        print_table(("score", "stance", "fact", "why", "id"), rows)
    else:
        out.print("Nothing in memory speaks against it.")


@app.command("connect")
def connect_topics(a: str, b: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show the bridge between two names or topics."""
    found = open_client().connect(user, a=a, b=b, channel=channel or GLOBAL_CHANNEL)
    if as_json:
        print_reply(found)
        return
    if found.path:
        heading, facts = " → ".join(stop.name for stop in found.path), found.facts
    elif found.closest:
        heading, facts = "There is no bridge. They come closest in:", [found.closest.a, found.closest.b]
    else:
        heading, facts = "There is no bridge.", []
    out.print(make_printable("\n".join([heading, *(f"  {fact.text}" for fact in facts)])))


@app.command("emerge")
def show_clusters(
    user: User,
    channel: Channel = None,
    review: Annotated[bool, typer.Option("--review", help="Ask of each whether to approve or skip it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show clusters of facts and sections that have no concept yet."""
    client = open_client()
    found = client.emerge(user, channel=channel)
    if as_json:
        print_reply(found)
        return
    for cluster in found.clusters:
        out.print(make_printable(cluster.name), style="bold")
        out.print(make_printable("\n".join(f"  {' '.join(member.text.split())}" for member in cluster.members)))
        if review:
            name = typer.prompt("Its name, or - to skip it", make_printable(cluster.name))
            members = [member.id for member in cluster.members]
            if name == "-":
                client.settle_cluster(user, members=members, channel=channel, decision="skip")
            else:
                client.settle_cluster(user, members=members, channel=channel, decision="approve", name=name)
    if found.too_small:
        out.print(make_printable(f"Too small: {', '.join(cluster.name for cluster in found.too_small)}."))
    elif not found.clusters:
        out.print("No cluster stands out.")


@app.command("report")
def print_report(
    user: User, channel: Channel = None, days: Annotated[int, typer.Option(help="Of recent changes.")] = 30
) -> None:
    """Print a report on a user's memory, as Markdown."""
    print(make_printable(open_client().get_report(user, channel=channel, days=days)), end="")


@app.command("cypher")
def run_cypher(query: str, as_json: AsJson = False) -> None:
    """Read the graph of all users with Cypher. Needs an admin key."""
    found = open_client().run_cypher(query=query)
    for warning in found.warnings:
        errors.print(make_printable(warning))
    if found.truncated:
        errors.print("There are more rows.")
    if as_json:
        print_reply(found)
    else:
        print_table([make_printable(column) for column in found.columns], found.rows)
