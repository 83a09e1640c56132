-- From this moment on, a turn belongs in the trash.
ALTER TABLE turns ADD expires_at timestamptz;
CREATE INDEX ON turns (user_id, expires_at) WHERE expires_at IS NOT NULL AND trashed_at IS NULL;

CREATE OR REPLACE VIEW turn_details AS
SELECT
    t.id AS key, t.name AS id, u.name AS user, v.name AS conversation, c.name AS channel, t.role, t.speaker,
    t.content, t.at, t.utc_offset, t.seq, t.position, t.number, t.metadata, t.tools, t.outcome, t.door,
    t.writer, t.accepted_at, t.trashed_at, t.user_id, t.conversation_id, t.channel_id,
    coalesce((SELECT stage FROM turn_work WHERE turn_id = t.id), 'consolidated') AS stage, t.expires_at
FROM turns t
JOIN users u ON u.id = t.user_id
JOIN conversations v ON v.id = t.conversation_id
JOIN channels c ON c.id = t.channel_id;

-- The metadata of a fact's turns, merged. A later turn wins, but a turn that holds `wanted` wins over all others.
CREATE FUNCTION fact_metadata(fact facts, wanted jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_object_agg(entry.key, entry.value ORDER BY t.metadata @> wanted, t.at, t.number), '{}')
        FROM claims c JOIN turns t ON t.id = c.turn_id, jsonb_each(t.metadata) entry
        WHERE c.id = ANY(fact.claim_ids)
    );
END
$$;

-- A fact expires with the last of its turns, and never if one of them does not.
CREATE FUNCTION fact_expiry(fact facts) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT nullif(max(coalesce(t.expires_at, 'infinity')), 'infinity')
        FROM claims c JOIN turns t ON t.id = c.turn_id WHERE c.id = ANY(fact.claim_ids)
    );
END
$$;

-- A key's users are `user_id` and these. Null `channels` stands for all of them.
ALTER TABLE api_keys ADD other_user_ids uuid[] NOT NULL DEFAULT '{}', ADD channels text[];

-- The latest messages of a conversation that is sent as a transcript. Digests and ids only, so it needs no erasing.
CREATE TABLE transcripts (
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    channel_id uuid NOT NULL,
    user_id uuid NOT NULL,
    state jsonb NOT NULL,
    PRIMARY KEY (conversation_id, channel_id)
);
CREATE INDEX ON transcripts (user_id);

-- What has happened to facts. Ids only, so it outlives an erasure and can tell of it. A user's facts change only
-- under that user's lock, so their rows commit in the order of `number`, and a reader who follows it misses none.
CREATE TABLE fact_changes (
    number bigint GENERATED ALWAYS AS IDENTITY,
    user_id uuid NOT NULL,
    fact_id uuid NOT NULL,
    channel_id uuid NOT NULL,
    event text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (user_id, number)
);
CREATE INDEX ON fact_changes (fact_id);

CREATE FUNCTION event_for(validity text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE validity WHEN 'holds' THEN 'reinstated' WHEN 'disputed' THEN 'disputed' ELSE 'superseded' END
$$;

INSERT INTO fact_changes (user_id, fact_id, channel_id, event, at)
SELECT f.user_id, f.id, f.channel_id, past.event, past.at
FROM facts f, LATERAL (
    VALUES
        (1, true, 'added', f.learned_at),
        (2, f.validity <> 'holds', event_for(f.validity), greatest(f.learned_at, coalesce(f.retired_at, f.known_from))),
        (3, f.hidden, 'trashed', greatest(f.learned_at, f.trashed_at, f.retired_at, f.known_from))
) AS past(step, happened, event, at)
WHERE past.happened AND f.merged_into IS NULL
ORDER BY past.at, past.step, f.number;

-- Triggers write the rows, so that no way of changing a fact can leave one out.
CREATE FUNCTION record_fact_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    fact facts := NEW;
    events text[];
BEGIN
    IF TG_OP = 'DELETE' THEN
        fact := OLD;
        events := ARRAY['erased'];
    ELSIF NEW.merged_into IS NOT NULL THEN
        events := ARRAY[CASE WHEN OLD.merged_into IS NULL AND TG_OP = 'UPDATE' THEN 'merged' END];
    ELSIF TG_OP = 'INSERT' OR OLD.merged_into IS NOT NULL THEN
        events := ARRAY[
            'added',
            CASE WHEN NEW.validity <> 'holds' THEN event_for(NEW.validity) END,
            CASE WHEN NEW.hidden THEN 'trashed' END
        ];
    ELSIF OLD.hidden AND NEW.hidden THEN
        events := '{}';
    ELSE
        events := ARRAY[
            CASE WHEN OLD.hidden THEN 'restored' END,
            CASE
                WHEN NEW.hidden THEN 'trashed'
                WHEN NEW.validity <> OLD.validity THEN event_for(NEW.validity)
                WHEN NOT OLD.hidden THEN 'revised'
            END
        ];
    END IF;
    INSERT INTO fact_changes (user_id, fact_id, channel_id, event)
    SELECT fact.user_id, fact.id, fact.channel_id, event FROM unnest(events) AS event WHERE event IS NOT NULL;
    RETURN NULL;
END
$$;

CREATE TRIGGER added_or_erased AFTER INSERT OR DELETE ON facts FOR EACH ROW EXECUTE FUNCTION record_fact_change();

CREATE TRIGGER changed AFTER UPDATE ON facts FOR EACH ROW WHEN (
    (OLD.merged_into, OLD.hidden, OLD.validity, OLD.superseded_by, OLD.maybe_superseded_by, OLD.claim_id, OLD.claim_ids,
     OLD.channel_id, OLD.subject_id, OLD.occurred_at, OLD.ended_at, OLD.labels)
    IS DISTINCT FROM
    (NEW.merged_into, NEW.hidden, NEW.validity, NEW.superseded_by, NEW.maybe_superseded_by, NEW.claim_id, NEW.claim_ids,
     NEW.channel_id, NEW.subject_id, NEW.occurred_at, NEW.ended_at, NEW.labels)
) EXECUTE FUNCTION record_fact_change();

-- A fact's text is that of its leading claim.
CREATE FUNCTION record_rewording() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fact_changes (user_id, fact_id, channel_id, event)
    SELECT user_id, id, channel_id, 'revised' FROM facts WHERE id = OLD.fact_id AND claim_id = NEW.id AND NOT hidden;
    RETURN NULL;
END
$$;

CREATE TRIGGER reworded AFTER UPDATE OF body ON claims FOR EACH ROW
WHEN (OLD.body ->> 'text' <> NEW.body ->> 'text') EXECUTE FUNCTION record_rewording();
