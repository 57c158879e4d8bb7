package text

import (
	"net/url"
	"slices"
	"strings"
)

// atHome gives the one address of a page that its site serves under several.
func (p webPage) atHome() webPage {
	if doi, ok := p.doi(); ok {
		if id, ok := strings.CutPrefix(doi, "10.48550/arxiv."); ok {
			return arxivPage(id)
		}
		return webPage{host: "doi.org", path: strings.Split(doi, "/")}
	}
	switch p.host {
	case "arxiv.org", "export.arxiv.org", "browse.arxiv.org":
		if len(p.path) > 1 && slices.Contains([]string{"abs", "pdf", "html", "format"}, p.path[0]) {
			if id, ok := arxivID(strings.Join(p.path[1:], "/")); ok {
				return arxivPage(id)
			}
		}
	case "youtu.be":
		if len(p.path) == 1 {
			return videoPage(p.path[0])
		}
	case "youtube.com", "m.youtube.com", "music.youtube.com", "youtube-nocookie.com":
		p.host = "youtube.com"
		if id := p.query.Get("v"); id != "" {
			return videoPage(id)
		}
		if len(p.path) == 2 && slices.Contains([]string{"shorts", "embed", "live", "v"}, p.path[0]) && p.path[1] != "videoseries" {
			return videoPage(p.path[1])
		}
	case "x.com", "mobile.x.com", "twitter.com", "mobile.twitter.com", "m.twitter.com":
		p.host = "x.com"
		p.query.Del("s")
		p.query.Del("t")
		p.lowerPath(1)
		// A post keeps its number when its author changes name.
		if i := slices.Index(p.path, "status"); i > 0 && i+1 < len(p.path) {
			return webPage{host: p.host, path: []string{"i", "status", p.path[i+1]}}
		}
	case "github.com":
		if p.lowerPath(2); len(p.path) == 2 {
			p.path[1] = strings.TrimSuffix(p.path[1], ".git")
		}
	case "old.reddit.com", "m.reddit.com":
		p.host = "reddit.com"
	case "hooks.slack.com", "discord.com", "discordapp.com":
		// A webhook's last part is its key.
		if len(p.path) > 3 && (p.host == "hooks.slack.com" || p.path[1] == "webhooks") {
			p.path = p.path[:3]
		}
	}
	if strings.HasSuffix(p.host, ".wikipedia.org") {
		p.host = strings.Replace(p.host, ".m.wikipedia.", ".wikipedia.", 1)
		for i, part := range p.path {
			p.path[i] = strings.ReplaceAll(part, " ", "_")
		}
	}
	return p
}

// doi finds the DOI in a resolver's address, or a publisher's /doi/ or /doi/pdf/.
func (p webPage) doi() (string, bool) {
	path := p.path
	if p.host != "doi.org" && p.host != "dx.doi.org" {
		if len(path) < 2 || path[0] != "doi" {
			return "", false
		}
		path = path[1:]
		if !strings.HasPrefix(path[0], "10.") {
			path = path[1:]
		}
	}
	doi := strings.ToLower(strings.Join(path, "/"))
	prefix, suffix, _ := strings.Cut(doi, "/")
	return doi, isDOIPrefix(prefix) && suffix != ""
}

func (p webPage) lowerPath(parts int) {
	for i := range min(parts, len(p.path)) {
		p.path[i] = strings.ToLower(p.path[i])
	}
}

// arxivID accepts 2301.01234 and the older hep-th/9901001, and drops the version.
func arxivID(s string) (string, bool) {
	s = strings.TrimSuffix(strings.ToLower(s), ".pdf")
	if v := strings.LastIndexByte(s, 'v'); v >= 0 && allDigits(s[v+1:]) {
		s = s[:v]
	}
	if _, number, old := strings.Cut(s, "/"); old {
		return s, len(number) == 7 && allDigits(number)
	}
	month, number, _ := strings.Cut(s, ".")
	return s, len(month) == 4 && allDigits(month) && allDigits(number)
}

func arxivPage(id string) webPage {
	return webPage{host: "arxiv.org", path: strings.Split("abs/"+id, "/")}
}

func videoPage(id string) webPage {
	return webPage{host: "youtube.com", path: []string{"watch"}, query: url.Values{"v": {id}}}
}
