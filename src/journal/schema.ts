/** Marks the file as a journal: "says" in ASCII. */
export const APPLICATION_ID = 0x73617973;

/**
 * Users' names and texts are stored as JSON, which keeps NUL and lone surrogates. Times are milliseconds since 1970.
 * Triggers keep the counts, and each way of picking answers has an index, so that nothing the page shows needs a scan.
 */
const VERSION_1 = `
CREATE TABLE decisions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  time INTEGER NOT NULL,
  origin TEXT NOT NULL,
  asked TEXT NOT NULL,
  duration_ms REAL NOT NULL,
  usage TEXT NOT NULL,
  warnings TEXT NOT NULL,
  input TEXT NOT NULL
);
CREATE INDEX decisions_by_time ON decisions (time);

CREATE TABLE questions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  answers INTEGER NOT NULL DEFAULT 0,
  labelled INTEGER NOT NULL DEFAULT 0,
  random INTEGER NOT NULL DEFAULT 0,
  question TEXT NOT NULL,
  UNIQUE (fingerprint, name)
);
CREATE INDEX questions_by_use ON questions (labelled, answers);

CREATE TABLE answerers (
  id INTEGER PRIMARY KEY,
  asked TEXT NOT NULL,
  model TEXT NOT NULL,
  first_time INTEGER NOT NULL,
  last_time INTEGER NOT NULL,
  UNIQUE (asked, model)
);

CREATE TABLE answers (
  id INTEGER PRIMARY KEY,
  decision INTEGER NOT NULL REFERENCES decisions (seq),
  question INTEGER NOT NULL REFERENCES questions (id),
  answerer INTEGER NOT NULL REFERENCES answerers (id),
  confidence REAL,
  lot INTEGER NOT NULL DEFAULT (random()),
  label TEXT,
  label_source TEXT,
  label_time INTEGER,
  random INTEGER NOT NULL DEFAULT 0,
  audit_agrees INTEGER,
  source TEXT NOT NULL,
  answer TEXT NOT NULL,
  UNIQUE (decision, question)
);
CREATE INDEX unsure ON answers (confidence) WHERE label IS NULL AND confidence IS NOT NULL;
CREATE INDEX unsure_by_question ON answers (question, confidence) WHERE label IS NULL AND confidence IS NOT NULL;
CREATE INDEX undrawn ON answers (lot) WHERE random = 0 AND confidence IS NOT NULL;
CREATE INDEX undrawn_by_question ON answers (question, lot) WHERE random = 0 AND confidence IS NOT NULL;
CREATE INDEX labelled_by_question ON answers (question) WHERE label IS NOT NULL;
CREATE INDEX audited ON answers (decision) WHERE audit_agrees IS NOT NULL;

CREATE TABLE totals (answers INTEGER NOT NULL, labelled INTEGER NOT NULL, random INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0);

CREATE TRIGGER count_added AFTER INSERT ON answers BEGIN
  UPDATE questions SET answers = answers + 1, labelled = labelled + (new.label IS NOT NULL), random = random + new.random
    WHERE id = new.question;
END;
CREATE TRIGGER count_labelled AFTER UPDATE OF label, random ON answers BEGIN
  UPDATE questions SET labelled = labelled + (new.label IS NOT NULL) - (old.label IS NOT NULL),
    random = random + new.random - old.random WHERE id = new.question;
END;
CREATE TRIGGER count_removed AFTER DELETE ON answers BEGIN
  UPDATE questions SET answers = answers - 1, labelled = labelled - (old.label IS NOT NULL), random = random - old.random
    WHERE id = old.question;
  DELETE FROM questions WHERE id = old.question AND answers = 0;
END;
CREATE TRIGGER count_totals AFTER UPDATE OF answers, labelled, random ON questions BEGIN
  UPDATE totals SET answers = answers + new.answers - old.answers, labelled = labelled + new.labelled - old.labelled,
    random = random + new.random - old.random;
END;

PRAGMA application_id = ${APPLICATION_ID};
`;

/**
 * `local` is what each model says in `info.local`, or null. Version 1 kept only ids, so its rows are stamped by those.
 * `drawn` is when an answer joined the random sample, which correcting its label does not change.
 */
const VERSION_2 = `
ALTER TABLE answerers ADD COLUMN local INTEGER;
UPDATE answerers SET local = (model = 'local' OR model GLOB 'local[/@ ]*' OR model GLOB '*.sayso.json*');
ALTER TABLE decisions ADD COLUMN metadata TEXT;
ALTER TABLE answers ADD COLUMN drawn INTEGER;
UPDATE answers SET drawn = label_time WHERE random = 1;
`;

/** Each takes a journal one version on, the first from nothing. */
export const MIGRATIONS = [VERSION_1, VERSION_2];

export const SCHEMA_VERSION = MIGRATIONS.length;
