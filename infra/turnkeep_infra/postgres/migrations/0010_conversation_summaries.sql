-- The turns that are listed. A turn's voice is its role, or 'fact' if it was made from a fact given directly.
CREATE VIEW listed_turns AS
SELECT id, conversation_id, channel_id, CASE WHEN fact_details IS NULL THEN role ELSE 'fact' END AS voice,
    at, position, number
FROM turns WHERE octet_length(content) > 0 AND trashed_at IS NULL;

-- Other queries say `content <> ''`, which keeps the planner from giving them this index: they would have to sort.
CREATE INDEX turns_by_voice ON turns (
    conversation_id, channel_id, (CASE WHEN fact_details IS NULL THEN role ELSE 'fact' END), at, position, number
) WHERE octet_length(content) > 0 AND trashed_at IS NULL;

-- Each voice of a conversation in each of these channels (null for all), with the time of its last turn.
-- It steps through the index from one voice to the next, so a long conversation costs no more than a short one.
CREATE FUNCTION voices_in(conversation uuid, channels uuid[])
RETURNS TABLE (channel_id uuid, voice text, last_at timestamptz) LANGUAGE sql STABLE AS $$
    WITH RECURSIVE voices AS (
        (
            SELECT t.channel_id, t.voice, t.at FROM listed_turns t WHERE t.conversation_id = conversation
            ORDER BY t.channel_id DESC, t.voice DESC, t.at DESC LIMIT 1
        )
        UNION ALL
        SELECT following.* FROM voices v, LATERAL (
            SELECT t.channel_id, t.voice, t.at FROM listed_turns t
            WHERE t.conversation_id = conversation AND (t.channel_id, t.voice) < (v.channel_id, v.voice)
            ORDER BY t.channel_id DESC, t.voice DESC, t.at DESC LIMIT 1
        ) following
    )
    SELECT * FROM voices v WHERE channels IS NULL OR v.channel_id = ANY(channels)
$$;

-- The first few and the last few turns that one voice has in these channels of a conversation, up to a time.
CREATE FUNCTION turns_at_both_ends(
    conversation uuid, channels uuid[], wanted text, until timestamptz, firsts integer, lasts integer
) RETURNS TABLE (id uuid) LANGUAGE sql STABLE AS $$
    WITH spoken_in AS (SELECT v.channel_id FROM voices_in(conversation, channels) v WHERE v.voice = wanted)
    (
        SELECT earliest.id FROM spoken_in s, LATERAL (
            SELECT * FROM listed_turns t
            WHERE t.conversation_id = conversation AND t.channel_id = s.channel_id AND t.voice = wanted AND t.at <= until
            ORDER BY t.at, t.position, t.number LIMIT firsts
        ) earliest
        ORDER BY earliest.at, earliest.position, earliest.number LIMIT firsts
    )
    UNION
    (
        SELECT latest.id FROM spoken_in s, LATERAL (
            SELECT * FROM listed_turns t
            WHERE t.conversation_id = conversation AND t.channel_id = s.channel_id AND t.voice = wanted AND t.at <= until
            ORDER BY t.at DESC, t.position DESC, t.number DESC LIMIT lasts
        ) latest
        ORDER BY latest.at DESC, latest.position DESC, latest.number DESC LIMIT lasts
    )
$$;

-- The LLM's wording of a conversation's summary. It is shown only while the rule-based summary has this digest.
CREATE TABLE conversation_rewordings (
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    digest uuid NOT NULL,
    user_id uuid NOT NULL,
    -- Null if the LLM's answer was of no use, so that it is not asked the same again.
    text text,
    PRIMARY KEY (conversation_id, digest)
);
CREATE INDEX ON conversation_rewordings (user_id);
