-- Times are milliseconds since 1970 UTC. A project is named by the path of its folder.

CREATE TABLE conversations (
	project TEXT NOT NULL, id TEXT NOT NULL,
	agent TEXT NOT NULL, session TEXT NOT NULL, file TEXT NOT NULL,
	folder TEXT NOT NULL, branch TEXT NOT NULL, title TEXT NOT NULL,
	began INTEGER NOT NULL, ended INTEGER NOT NULL,
	parent TEXT NOT NULL, forked_at INTEGER NOT NULL,
	count INTEGER NOT NULL, revision TEXT NOT NULL,
	-- The agent's own copy. path is empty once the archive has the only one.
	path TEXT NOT NULL, store TEXT NOT NULL, store_born INTEGER NOT NULL, stamp TEXT NOT NULL, changed INTEGER NOT NULL,
	PRIMARY KEY (project, id),
	UNIQUE (session, agent, file, project)
);

CREATE TABLE contents (
	project TEXT NOT NULL, id TEXT NOT NULL,
	-- These two follow from the exchanges, and save reading them.
	records TEXT NOT NULL, grams BLOB NOT NULL,
	-- A JSON array, compressed with Zstandard.
	exchanges BLOB NOT NULL,
	PRIMARY KEY (project, id)
);

-- Hashes of what must never be imported again.
CREATE TABLE forgotten (
	project TEXT NOT NULL, hash TEXT NOT NULL,
	PRIMARY KEY (project, hash)
);
