-- PostgreSQL and SQLite both run this. Times are Unix milliseconds.
-- `endpoint` is the HookEndpoint as namespace/name, and empty for a server that has none.

-- Audit records with a match, an error or a release. Rows are inserted and deleted, and never updated.
CREATE TABLE records (
    reference_id TEXT NOT NULL,
    endpoint TEXT NOT NULL,
    time_ms BIGINT NOT NULL,
    -- The person's address in lower case, or else their actor id, or else empty.
    person TEXT NOT NULL,
    -- The line of JSON that every sink gets.
    record TEXT NOT NULL,
    PRIMARY KEY (reference_id, endpoint)
);
CREATE INDEX records_by_time ON records (time_ms, endpoint);
CREATE INDEX records_by_person ON records (person, time_ms);

-- The next two tables sum the records up by the hour, since a paste is sent again with every turn. They change in the
-- transaction that stores a record. `variant` is a hash of the text columns before `frames`, which keeps the keys short.

-- What each rule did to each person.
CREATE TABLE hourly_matches (
    hour_ms BIGINT NOT NULL,
    variant BIGINT NOT NULL,
    endpoint TEXT NOT NULL,
    person TEXT NOT NULL,
    application TEXT NOT NULL,
    rule TEXT NOT NULL,
    -- Empty if nothing came of it, as with an error that did not deny.
    effect TEXT NOT NULL,
    -- Empty unless the frame could not be judged.
    cause TEXT NOT NULL,
    frames BIGINT NOT NULL,
    -- A record with several matches counts here in only one of its rows.
    records BIGINT NOT NULL,
    first_ms BIGINT NOT NULL,
    last_ms BIGINT NOT NULL,
    -- That of the last frame.
    reference_id TEXT NOT NULL,
    PRIMARY KEY (hour_ms, variant)
);
CREATE INDEX hourly_matches_by_person ON hourly_matches (person, hour_ms);
CREATE INDEX hourly_matches_by_rule ON hourly_matches (rule, hour_ms);

-- Who sent each value or command, and in which file.
CREATE TABLE hourly_findings (
    -- A hash of the rule and the value or command.
    finding BIGINT NOT NULL,
    -- Hashes of `person` and `file`, or 0 if that is empty. Counting distinct numbers is faster than counting texts.
    person_hash BIGINT NOT NULL,
    file_hash BIGINT NOT NULL,
    hour_ms BIGINT NOT NULL,
    variant BIGINT NOT NULL,
    endpoint TEXT NOT NULL,
    person TEXT NOT NULL,
    application TEXT NOT NULL,
    rule TEXT NOT NULL,
    effect TEXT NOT NULL,
    detector TEXT NOT NULL,
    -- A value's fingerprint, its place in a data index, or a command's program.
    subject TEXT NOT NULL,
    tool TEXT NOT NULL,
    -- A host or a recipient.
    host TEXT NOT NULL,
    file TEXT NOT NULL,
    -- The reason for a release, or the name of an exception.
    note TEXT NOT NULL,
    frames BIGINT NOT NULL,
    -- A record with one finding in several files counts here in only one of its rows.
    records BIGINT NOT NULL,
    first_ms BIGINT NOT NULL,
    last_ms BIGINT NOT NULL,
    reference_id TEXT NOT NULL,
    -- With the person and the endpoint in it, this index alone can count each finding's people, without sorting.
    PRIMARY KEY (finding, person_hash, hour_ms, variant, endpoint)
);
CREATE INDEX hourly_findings_by_hour ON hourly_findings (hour_ms);
CREATE INDEX hourly_findings_by_person ON hourly_findings (person, hour_ms);
CREATE INDEX hourly_findings_by_rule ON hourly_findings (rule, hour_ms);
CREATE INDEX hourly_findings_by_effect ON hourly_findings (effect, hour_ms);

-- How many other frames there were. Each run of a worker writes its own totals, so writing twice does no harm.
CREATE TABLE frame_counts (
    endpoint TEXT NOT NULL,
    hour_ms BIGINT NOT NULL,
    application TEXT NOT NULL,
    writer TEXT NOT NULL,
    frames BIGINT NOT NULL,
    PRIMARY KEY (endpoint, hour_ms, application, writer)
);

-- Each policy that has run.
CREATE TABLE policies (
    endpoint TEXT NOT NULL,
    state_digest TEXT NOT NULL,
    policy_digest TEXT NOT NULL,
    -- Its rules, exceptions and list versions, as JSON.
    definition TEXT NOT NULL,
    PRIMARY KEY (endpoint, state_digest)
);

-- From when to when each run of a worker had a policy.
CREATE TABLE policy_runs (
    endpoint TEXT NOT NULL,
    from_ms BIGINT NOT NULL,
    writer TEXT NOT NULL,
    state_digest TEXT NOT NULL,
    until_ms BIGINT NOT NULL,
    PRIMARY KEY (endpoint, from_ms, writer, state_digest)
);

-- Conversation memory. A conversation and each of its facts are keyed hashes of 32 hexadecimal digits. The facts follow
-- each other with no separator, and one may stand twice if two replicas added it at once.
CREATE TABLE conversations (
    endpoint TEXT NOT NULL,
    conversation TEXT NOT NULL,
    facts TEXT NOT NULL,
    expires_ms BIGINT NOT NULL,
    PRIMARY KEY (endpoint, conversation)
);
CREATE INDEX conversations_by_expiry ON conversations (endpoint, expires_ms);

-- What each release code that a denial showed would release. Ids and items are keyed hashes.
CREATE TABLE offers (
    endpoint TEXT NOT NULL,
    offer_id TEXT NOT NULL,
    item TEXT NOT NULL,
    duration_ms BIGINT NOT NULL,
    expires_ms BIGINT NOT NULL,
    PRIMARY KEY (endpoint, offer_id, item)
);

-- What people have released. A row outlives its release, so that the same reply cannot start the clock again.
CREATE TABLE releases (
    endpoint TEXT NOT NULL,
    item TEXT NOT NULL,
    reply_id TEXT NOT NULL,
    expires_ms BIGINT NOT NULL,
    reason TEXT NOT NULL,
    -- As in `records`, so that the reason can be erased.
    person TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (endpoint, item, reply_id)
);

-- From Anthropic's activity feed: when inspection stopped and resumed, and each request that passed unread or was denied
-- without a record here. It names nobody.
CREATE TABLE activity (
    endpoint TEXT NOT NULL,
    id TEXT NOT NULL,
    time_ms BIGINT NOT NULL,
    kind TEXT NOT NULL,
    -- A missed denial's reference, or else empty.
    reference_id TEXT NOT NULL,
    PRIMARY KEY (endpoint, id)
);
CREATE INDEX activity_by_kind ON activity (kind, time_ms);

-- Up to when each endpoint's activity is stored, in Unix microseconds like the feed's own times.
CREATE TABLE activity_positions (
    endpoint TEXT NOT NULL PRIMARY KEY,
    position_us BIGINT NOT NULL
);
