-- Users hold caches like this one. It must stay readable, so it is never edited.
PRAGMA application_id = 1919837804;
PRAGMA user_version = 1;
CREATE TABLE replies (key TEXT PRIMARY KEY, reply TEXT) WITHOUT ROWID;
CREATE TABLE batches (file TEXT PRIMARY KEY, id TEXT, created REAL, sent TEXT);
INSERT INTO replies VALUES (
    '8340d7fe268a6b73774e91e75ab70362dc2f960752942cee4269837d75785b64',
    '{"text": "no bailo", "truncated": false, "input_tokens": 30, "output_tokens": 3,
      "sent": {"model": "m", "temperature": 0.1, "max_completion_tokens": 256}}'
);
