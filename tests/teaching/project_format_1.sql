PRAGMA application_id = 1919315043;
PRAGMA user_version = 1;
CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, understood TEXT NOT NULL);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, change TEXT NOT NULL, asked INTEGER NOT NULL, file INTEGER
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, question INTEGER NOT NULL, targets TEXT NOT NULL, speaker TEXT NOT NULL,
    time TEXT NOT NULL, file INTEGER, replaces TEXT NOT NULL, undone INTEGER NOT NULL
);
CREATE TABLE translations (source TEXT PRIMARY KEY, translation TEXT NOT NULL);
CREATE TABLE tag_names (language TEXT, tag TEXT, name TEXT NOT NULL, PRIMARY KEY (language, tag));
CREATE TABLE grammar (name TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE suggestions (question INTEGER PRIMARY KEY, ranking TEXT NOT NULL);
CREATE TABLE training (last_answer INTEGER NOT NULL);
INSERT INTO training VALUES (0);
INSERT INTO files VALUES (1, 'rows.tsv', '["Sentences: 2"]');
INSERT INTO questions VALUES (1, 'na palo', 'NEG', 0, NULL), (2, 'na kelo', 'NEG', 1, 1);
INSERT INTO answers VALUES
    (1, 1, '["ma palo"]', 'rows.tsv', '2027-01-01T00:00:00+00:00', 1, '[]', 0),
    (2, 1, '["ma na palo", "mana palo"]', 'A', '2027-01-01T00:01:00+00:00', NULL, '[1]', 0),
    (3, 2, '[]', 'A', '2027-01-01T00:02:00+00:00', NULL, '[]', 1);
INSERT INTO translations VALUES ('na kelo', 'I sing');
INSERT INTO tag_names VALUES ('en', 'NEG', 'no');
INSERT INTO suggestions VALUES (2, '[["ma na kelo", 0.5], ["na kelo", 0.1]]');
INSERT INTO grammar VALUES ('sounds.tsv', '[[["Rule"], ["n -> m / _ p"]], ["Sound rules: 1"]]');
