-- The tables of claude-mem 13 that a search reads, with its own full-text index.
pragma journal_mode = wal;

create table observations (
    id integer primary key autoincrement, memory_session_id text not null, project text not null,
    text text, type text not null, title text, subtitle text, facts text, narrative text, concepts text,
    files_read text, files_modified text, prompt_number integer,
    created_at text not null, created_at_epoch integer not null, merged_into_project text
);
create index idx_observations_project on observations (project);
create index idx_observations_created on observations (created_at_epoch desc);

create table session_summaries (
    id integer primary key autoincrement, memory_session_id text not null, project text not null,
    request text, investigated text, learned text, completed text, next_steps text, notes text,
    created_at text not null, created_at_epoch integer not null, merged_into_project text
);

create virtual table observations_fts using fts5 (
    title, subtitle, narrative, text, facts, concepts, content = 'observations', content_rowid = 'id'
);
create virtual table session_summaries_fts using fts5 (
    request, investigated, learned, completed, next_steps, notes, content = 'session_summaries', content_rowid = 'id'
);
