"""Commands that read memory."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import ValidationError

from turnkeep.cli.terminal import (
    AsJson,
    Channel,
    MetadataFilter,
    User,
    choose_channel,
    errors,
    format_date,
    format_time,
    make_printable,
    open_client,
    out,
    print_json,
    print_replies,
    print_reply,
    print_table,
    read_metadata,
)
from turnkeep_infra.stack.home import load_settings
from turnkeep_schemas.errors import InvalidInput

if TYPE_CHECKING:
    from turnkeep import RecallItem

app = typer.Typer(rich_help_panel="Memory")

OtherUsers = Annotated[list[str] | None, typer.Option(help="Search this user's memory too; can be repeated.")]
MinRelevance = Annotated[float | None, typer.Option(help="Leave out what is less relevant, from 0 to 1.")]


@app.command("recall")
def recall_memories(
    query: str,
    user: User,
    k: Annotated[int, typer.Option("-k", "--k", help="How many items.")] = 10,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind; can be repeated.")] = None,
    channel: Annotated[str | None, typer.Option(help="Searched with _global; * for all.")] = None,
    conversation: Annotated[str | None, typer.Option(help="Also search its working memory.")] = None,
    use: Annotated[list[str] | None, typer.Option(help="Switch a technique on, such as rerank.")] = None,
    without: Annotated[list[str] | None, typer.Option(help="Switch a technique off, such as graph.")] = None,
    as_of: Annotated[str | None, typer.Option(help="What was true then (ISO 8601).")] = None,
    known_at: Annotated[str | None, typer.Option(help="What the system knew then (ISO 8601).")] = None,
    min_relevance: MinRelevance = None,
    metadata: MetadataFilter = None,
    other_user: OtherUsers = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each score by signal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Recall what is remembered on a question."""
    # These hold whatever was typed. The service says if it knows no such kind or technique.
    unchecked: dict[str, Any] = {
        "kinds": kind,
        "techniques": dict.fromkeys(use or [], True) | dict.fromkeys(without or [], False),
    }
    found = open_client().recall(
        user,
        query,
        k=k,
        channel=choose_channel(channel),
        conversation=conversation,
        as_of=as_of,
        known_at=known_at,
        min_relevance=min_relevance,
        metadata=read_metadata(metadata),
        other_users=other_user or [],
        explain=explain,
        **unchecked,
    )
    if as_json:
        print_reply(found)
        return
    if found.degraded:
        errors.print(f"Answered without {', '.join(found.degraded)}.")
    if found.items:
        _print_items(found.items, explain)
    else:
        out.print("Nothing relevant is remembered.")


def _print_items(items: "list[RecallItem]", with_signals: bool) -> None:
    columns = ["score", "kind", "date", "status", "text"]
    if with_signals:
        columns.append("signals")
    rows = []
    for item in items:
        row = [f"{item.score:.2f}", item.kind, format_date(item.at), item.status, item.text]
        if with_signals:
            row.append(", ".join(f"{name} {part:+.2f}" for name, part in (item.signals or {}).items()))
        rows.append(row)
    print_table(columns, rows)


@app.command("context")
def show_context(
    user: User,
    query: Annotated[str | None, typer.Argument(help="The message. Without one: a conversation's start.")] = None,
    channel: Channel = None,
    conversation: Annotated[str | None, typer.Option(help="The live conversation.")] = None,
    last_turns: Annotated[int, typer.Option(help="How many of its last turns to end with.")] = 0,
    max_tokens: Annotated[int | None, typer.Option(help="The most that the block may take.")] = None,
    min_relevance: MinRelevance = None,
    metadata: MetadataFilter = None,
    other_user: OtherUsers = None,
    as_json: AsJson = False,
) -> None:
    """Print the block that an agent puts into its prompt."""
    found = open_client().get_context(
        user,
        query,
        channel=choose_channel(channel),
        conversation=conversation,
        last_turns=last_turns,
        max_tokens=max_tokens,
        min_relevance=min_relevance,
        metadata=read_metadata(metadata),
        other_users=other_user or [],
    )
    if as_json:
        print_reply(found)
    else:
        print(make_printable(found.context))


@app.command("synopsis")
def show_synopsis(
    user: User,
    channel: Channel = None,
    as_json: AsJson = False,
) -> None:
    """Show the user in a few lines."""
    found = open_client().get_synopsis(user, channel=choose_channel(channel))
    if as_json:
        print_reply(found)
    else:
        out.print(make_printable(found.text) or "No facts are known yet.")


@app.command("conversations")
def list_conversations(
    user: User,
    conversation: Annotated[str | None, typer.Argument(help="Only this one.")] = None,
    channel: Annotated[str | None, typer.Option(help="Seen together with _global; * for all.")] = None,
    limit: Annotated[int, typer.Option(help="How many.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show the latest conversations, each with its summary."""
    client = open_client()
    if conversation is None:
        found = client.list_conversations(user, channel=choose_channel(channel), order="newest", limit=limit).items
    else:
        found = [client.get_conversation(user, conversation, channel=choose_channel(channel))]
    if as_json:
        print_replies(found)
    elif found:
        rows = [[item.id, format_time(item.last_at, "%Y-%m-%d %H:%M"), item.turns, item.summary] for item in found]
        print_table(["conversation", "last turn", "turns", "summary"], rows)
    else:
        out.print("No conversation has a turn in this channel's view.")


@app.command("explain")
def explain_text(
    text: str,
    at: Annotated[str | None, typer.Option(help="When it was said (ISO 8601). Default: now.")] = None,
    speaker: Annotated[str | None, typer.Option(help="Who said it.")] = None,
    after: Annotated[
        list[str] | None, typer.Option(help="An earlier turn, or assistant:TEXT; can be repeated.")
    ] = None,
    llm: Annotated[bool, typer.Option(help="Use the LLM, if one is set.")] = True,
    as_json: AsJson = False,
) -> None:
    """Show what would be extracted from a text, and why. Needs no running system, and stores nothing."""
    from turnkeep_schemas.editing import ExplainRequest
    from turnkeep_services.core.runtime import Runtime
    from turnkeep_services.extraction import explain as dry_run

    context = [
        {"role": "assistant", "content": said.removeprefix("assistant:")}
        if said.startswith("assistant:")
        else {"content": said, "speaker": speaker}
        for said in after or []
    ]
    try:
        request = ExplainRequest.model_validate(
            {"text": text, "at": at, "speaker": speaker, "context": context, "llm": llm}
        )
    except ValidationError as error:
        raise InvalidInput.from_validation(error.errors()) from None
    runtime = Runtime(load_settings())
    found = dry_run.explain(runtime, "the user", request)
    runtime.close()
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    for claim in found.claims:
        when = f", {claim.occurred_at:%Y-%m-%d} ({claim.precision})" if claim.occurred_at else ""
        out.print(make_printable(claim.text), style="bold")
        lines = {
            "why": claim.reason,
            "says": f"{claim.subject} | {'not ' * claim.negated}{claim.relation} | {claim.object}",
            "is": f"{claim.kind}, {claim.domain}, {claim.tense}{when}, confidence {claim.confidence}",
            "slot": f"{claim.attribute}, holds: {claim.holds}" + (f", cue: {claim.cue}" if claim.cue else ""),
            "names": ", ".join(f"{entity.name} ({entity.type})" for entity in claim.entities),
            "ends": "; ".join(claim.ends),
        }
        for heading, line in lines.items():
            if line:
                out.print(make_printable(f"  {heading:6}{line}"))
    for skipped in found.skipped:
        out.print(make_printable(f"No fact from “{skipped.text}”: {skipped.reason}."), style="dim")
