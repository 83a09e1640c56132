"""Commands that look at an entity, or question the memory as a whole."""

from typing import Annotated

import typer

from turnkeep.cli.terminal import (
    AsJson,
    Channel,
    User,
    errors,
    format_time,
    make_printable,
    out,
    print_fields,
    print_json,
    print_table,
    service,
)
from turnkeep.transport import user_path

app = typer.Typer(rich_help_panel="Thinking")


@app.command("profile")
def show_profile(name: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show all that is known of the entity with the closest name."""
    found = service().call("GET", user_path(user, "/profile"), name=name, channel=channel)
    if as_json:
        print_json(found)
        return
    out.print(make_printable(f"{found['entity']['name']} ({found['entity']['type']})"), style="bold")
    lists = {
        part: [detail["value"] for detail in found.get(part, ())] for part in ("phones", "emails", "links", "amounts")
    }
    lists["relations"] = [
        f"{r['relation']} {'→' if r['outgoing'] else '←'} {r['name']}" for r in found.get("relations", ())
    ]
    lists["open tasks"] = [task["text"] for task in found.get("open_tasks", ())]
    lists["other matches"] = [match["name"] for match in found.get("other_matches", ())]
    print_fields({"summary": found.get("summary"), "reading": found.get("reading"), **lists})
    if "timeline" in found:
        print_table(
            ("date", "status", "fact"), ((format_time(m["at"])[:10], m["status"], m["text"]) for m in found["timeline"])
        )


@app.command("dossier")
def show_dossier(name: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show an entity's profile as a card: money, dates and promises first."""
    found = service().call("GET", user_path(user, "/dossier"), name=name, channel=channel)
    if as_json:
        print_json(found)
        return
    out.print(make_printable(f"{found['name']} ({found['relationship']})"), style="bold")
    for section in found["sections"]:
        out.print(
            make_printable("\n".join(["", section["title"], *(f"  {line['text']}" for line in section["lines"])]))
        )


@app.command("challenge")
def challenge_claim(claim: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show the facts that oppose or qualify a claim."""
    found = service().call("POST", user_path(user, "/challenge"), {"claim": claim, "channel": channel or "_global"})
    if as_json:
        print_json(found)
    elif found["items"]:
        rows = ((f"{i['score']:.2f}", i["stance"], i["text"], i["reason"], i["id"]) for i in found["items"])
        print_table(("score", "stance", "fact", "why", "id"), rows)
    else:
        out.print("Nothing in memory speaks against it.")


@app.command("connect")
def connect_topics(a: str, b: str, user: User, channel: Channel = None, as_json: AsJson = False) -> None:
    """Show the bridge between two names or topics."""
    found = service().call("POST", user_path(user, "/connect"), {"a": a, "b": b, "channel": channel or "_global"})
    if as_json:
        print_json(found)
        return
    closest = [found["closest"]["a"], found["closest"]["b"]] if found["closest"] else []
    heading = (
        " → ".join(stop["name"] for stop in found["path"])
        or f"There is no bridge.{' They come closest in:' * bool(closest)}"
    )
    out.print(make_printable("\n".join([heading, *(f"  {fact['text']}" for fact in found["facts"] or closest)])))


@app.command("emerge")
def show_clusters(
    user: User,
    channel: Channel = None,
    review: Annotated[bool, typer.Option("--review", help="Ask of each whether to approve or skip it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show clusters of facts and sections that have no concept yet."""
    api, path = service(), user_path(user, "/emerge")
    found = api.call("GET", path, channel=channel)
    if as_json:
        print_json(found)
        return
    for cluster in found["clusters"]:
        out.print(make_printable(cluster["name"]), style="bold")
        out.print(make_printable("\n".join(f"  {' '.join(member['text'].split())}" for member in cluster["members"])))
        if review:
            name = typer.prompt("Its name, or - to skip it", make_printable(cluster["name"]))
            decision = {"decision": "skip"} if name == "-" else {"decision": "approve", "name": name}
            members = [member["id"] for member in cluster["members"]]
            api.call("POST", path, {"members": members, "channel": channel or "_global", **decision})
    if found["too_small"]:
        out.print(make_printable(f"Too small: {', '.join(cluster['name'] for cluster in found['too_small'])}."))
    elif not found["clusters"]:
        out.print("No cluster stands out.")


@app.command("report")
def print_report(
    user: User, channel: Channel = None, days: Annotated[int, typer.Option(help="Of recent changes.")] = 30
) -> None:
    """Print a report on a user's memory, as Markdown."""
    print(make_printable(service().call("GET", user_path(user, "/report"), channel=channel, days=days)), end="")


@app.command("cypher")
def run_cypher(query: str, as_json: AsJson = False) -> None:
    """Read the graph of all users with Cypher. Needs an admin key."""
    found = service().call("POST", "/v1/cypher", {"query": query})
    for warning in found["warnings"] + ["There are more rows."] * found["truncated"]:
        errors.print(make_printable(warning))
    if as_json:
        print_json(found)
    else:
        print_table([make_printable(column) for column in found["columns"]], found["rows"])
