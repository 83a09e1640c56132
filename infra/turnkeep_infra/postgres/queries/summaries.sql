-- name: queue
INSERT INTO summary_work (entity_id, user_id, version)
SELECT id, user_id, %(version)s FROM entities WHERE id = ANY(%(ids)s) AND merged_into IS NULL
ON CONFLICT (entity_id) DO UPDATE SET version = excluded.version;

-- name: due
-- While the user's turns are still coming through or being judged, a summary waits, but not for ever.
SELECT entity_id, version FROM summary_work
WHERE user_id = %(user)s AND (queued_at < now() - make_interval(secs => %(patience)s) OR NOT EXISTS (
    SELECT FROM turn_work
    WHERE user_id = %(user)s AND stage IN ('accepted', 'extracted') AND error IS NULL AND attempts <= 1
    UNION ALL SELECT FROM judgements WHERE user_id = %(user)s AND verdict IS NULL
))
ORDER BY queued_at, entity_id LIMIT %(limit)s;

-- name: drop_first
DELETE FROM summary_work
WHERE entity_id = (SELECT entity_id FROM summary_work WHERE user_id = %(user)s ORDER BY queued_at, entity_id LIMIT 1)
RETURNING entity_id;

-- name: finish
DELETE FROM summary_work w USING jsonb_to_recordset(%(rows)s) AS r(entity_id uuid, version bigint)
WHERE w.entity_id = r.entity_id AND w.version = r.version RETURNING w.entity_id;

-- name: subjects
SELECT id, name, type, base_type, is_user, trashed_at FROM entities WHERE id = ANY(%(ids)s) AND merged_into IS NULL;

-- name: facts
-- For each entity and channel, the weightiest standing facts: those about it, then those that mention it.
-- With each comes the later fact that probably outdates it.
SELECT
    chosen.entity_id, d.id, d.channel_id, d.subject_id, d.subject, d.speaker, d.text, d.public, d.privacy, d.status,
    d.owner_id, d.attribute, d.topic, d.slot, d.negated, d.importance, d.valid_from, d.tense, d.occurred_at, d.precision,
    d.utc_offset, d.maybe_superseded_by, d.id <> chosen.id AS is_brought_along
FROM (
    SELECT e.id AS entity_id, f.id, f.maybe_superseded_by, row_number() OVER (
        PARTITION BY e.id, f.channel_id
        ORDER BY f.subject_id = e.id DESC, f.importance DESC, f.valid_from DESC, f.number
    ) AS rank
    FROM unnest(%(ids)s::uuid[]) AS e(id) JOIN facts f ON f.entity_ids @> ARRAY[e.id]
    WHERE f.validity IN ('holds', 'disputed') AND NOT f.hidden AND f.archived_at IS NULL
      AND (f.ended_at IS NULL OR f.ended_at > %(now)s)
) chosen, LATERAL (SELECT * FROM fact_details WHERE id IN (chosen.id, chosen.maybe_superseded_by) OFFSET 0) d
WHERE chosen.rank <= %(limit)s AND d.status IN ('current', 'disputed', 'archived')
ORDER BY chosen.rank, d.number;

-- name: of_entities
SELECT * FROM summaries WHERE entity_id = ANY(%(ids)s);

-- name: save
WITH saved AS (
    INSERT INTO summaries (entity_id, channel_id, audience, user_id, text, cites, author, written_at, pinned_until)
    SELECT entity_id, channel_id, audience, %(user)s, text, cites, author, %(now)s, pinned_until
    FROM jsonb_populate_recordset(NULL::summaries, %(rows)s)
    ON CONFLICT (entity_id, channel_id, audience) DO UPDATE SET
        text = excluded.text, cites = excluded.cites, author = excluded.author,
        written_at = excluded.written_at, pinned_until = excluded.pinned_until
    RETURNING *
)
INSERT INTO summary_revisions (entity_id, channel_id, audience, user_id, text, cites, author, written_at)
SELECT entity_id, channel_id, audience, user_id, text, cites, author, written_at FROM saved WHERE text <> '';

-- name: delete
DELETE FROM summaries s USING jsonb_populate_recordset(NULL::summaries, %(rows)s) AS r
WHERE (s.entity_id, s.channel_id, s.audience) = (r.entity_id, r.channel_id, r.audience);

-- name: in_view
-- The channel's own summaries if it has any, else the global ones.
SELECT s.*, c.name AS channel FROM summaries s JOIN channels c ON c.id = s.channel_id
WHERE s.entity_id = %(entity)s AND s.channel_id IN (%(channel)s, %(global)s)
ORDER BY s.channel_id = %(global)s DESC;

-- name: revisions
SELECT r.*, c.name AS channel FROM summary_revisions r JOIN channels c ON c.id = r.channel_id
WHERE r.entity_id = %(entity)s AND r.channel_id IN (%(channel)s, %(global)s) ORDER BY r.number DESC LIMIT %(limit)s;

-- name: trim_revisions
DELETE FROM summary_revisions WHERE number = ANY(ARRAY(
    SELECT number FROM (
        SELECT number, held_until, row_number() OVER (PARTITION BY entity_id, channel_id, audience ORDER BY number DESC) AS age
        FROM summary_revisions WHERE user_id = %(user)s
    ) aged WHERE age > %(keep)s AND (held_until IS NULL OR held_until <= %(now)s)
));

-- name: unpin
UPDATE summaries SET pinned_until = %(now)s
WHERE entity_id = %(entity)s AND channel_id = %(channel)s AND audience = %(audience)s AND pinned_until IS NOT NULL;

-- name: hold_pin
-- The revision is written again from the summary, since an import may have brought one without the other.
WITH pin AS (
    SELECT * FROM summaries WHERE entity_id = %(entity)s AND channel_id = %(channel)s AND audience = %(audience)s
), replaced AS (
    DELETE FROM summary_revisions r USING pin
    WHERE (r.entity_id, r.channel_id, r.audience, r.written_at) = (pin.entity_id, pin.channel_id, pin.audience, pin.written_at)
)
INSERT INTO summary_revisions (entity_id, channel_id, audience, user_id, text, cites, author, written_at, held_until)
SELECT entity_id, channel_id, audience, user_id, text, cites, author, written_at, pinned_until FROM pin;

-- name: held_pins
SELECT entity_id, channel_id, audience, user_id, text, cites, author, written_at, held_until AS pinned_until
FROM summary_revisions WHERE entity_id = ANY(%(ids)s) AND held_until > %(now)s ORDER BY number;

-- name: drop_held_pin
UPDATE summary_revisions SET held_until = NULL
WHERE entity_id = %(entity)s AND channel_id = %(channel)s AND audience = %(audience)s AND held_until IS NOT NULL;

-- name: withdrawn_facts
SELECT cited.id, d.text, d.object, d.negated
FROM facts cited, LATERAL (SELECT * FROM fact_details WHERE id = coalesce(cited.merged_into, cited.id) OFFSET 0) d
WHERE cited.id = ANY(%(ids)s) AND (d.status = 'trashed' OR d.validity = 'retracted');

-- name: pin_footing
SELECT
    EXISTS (
        SELECT FROM summary_revisions WHERE entity_id = %(entity)s AND text = %(text)s AND author <> 'caller'
    ) AS is_composed,
    EXISTS (SELECT FROM facts WHERE entity_ids @> ARRAY[%(entity)s::uuid] AND NOT hidden) AS has_facts;

-- name: expired_pins
SELECT DISTINCT entity_id FROM summaries WHERE user_id = %(user)s AND pinned_until <= %(now)s;

-- name: public_page
SELECT e.id, e.number, e.name, e.type, s.text AS public_summary
FROM entities e, LATERAL (
    SELECT text FROM summaries
    WHERE entity_id = e.id AND audience = 'public' AND channel_id IN (%(channel)s, %(global)s)
    ORDER BY channel_id = %(global)s LIMIT 1
) s
WHERE e.user_id = %(user)s AND e.number > %(after)s AND e.merged_into IS NULL AND e.trashed_at IS NULL
  AND e.base_type = ANY(%(types)s) AND s.text <> ''
ORDER BY e.number LIMIT %(limit)s;

-- name: timeline
SELECT id FROM facts
WHERE entity_ids @> ARRAY[%(entity)s::uuid] AND NOT hidden AND channel_id IN (%(channel)s, %(global)s)
ORDER BY occurred_at DESC, number DESC LIMIT %(limit)s;

-- name: unpin_public
WITH held AS (
    UPDATE summary_revisions SET held_until = NULL
    WHERE entity_id = ANY(%(entities)s) AND audience = 'public' AND held_until IS NOT NULL AND %(fact)s = ANY(cites)
)
UPDATE summaries SET pinned_until = %(now)s
WHERE entity_id = ANY(%(entities)s) AND audience = 'public' AND pinned_until IS NOT NULL AND %(fact)s = ANY(cites);

-- name: unqueue
DELETE FROM summary_work WHERE entity_id = ANY(%(ids)s);
