-- Some indexes of version 2 have this column already.
alter table brainspike.folders add column if not exists base_url text not null default '' check (length(base_url) <= 500);

-- Links were stored with their queries in the clear. This gives them the form that
-- redact.Link now sends, so that they still match. The digests stay, which makes each
-- member's next push replace the rows that change here.
update brainspike.pointers
set links = array(
    select case
        when page = link or link ~ '^https://youtube\.com/watch\?v=[^&#]*$' then link
        else page || '?~' || left(encode(sha256(convert_to(link, 'UTF8')), 'hex'), 14)
    end
    from unnest(links) with ordinality held (link, n),
        regexp_replace(link, '([?#]|/[^/?#]*(=|[^/?#]@[^/?#]*\.[A-Za-z])).*', '') page
    order by n
)
where array_to_string(links, ' ') ~ '[?#=@]';

-- A link in a title loses its query.
update brainspike.pointers
set title = regexp_replace(title, '(https://[^\s?#]*)[?#]\S*|[?#&;][\w.%\[\]-]+=\S*', '\1', 'g')
where title ~ '[?#=]';
