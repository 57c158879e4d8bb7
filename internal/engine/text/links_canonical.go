package text

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// webPage is a URL taken apart and decoded, less what does not choose the page.
type webPage struct {
	host  string
	path  []string
	query url.Values
	route string // a fragment that a single-page site uses as its path
}

func canonicalLink(prefix, raw string) (string, bool) {
	raw = strings.ReplaceAll(strings.ReplaceAll(raw, `\`, ""), "&amp;", "&")
	if hasPrefixFold(raw, "arxiv:") {
		id, ok := arxivID(strings.TrimSpace(raw[len("arxiv:"):]))
		return arxivPage(id).String(), ok
	}
	p, ok := parseWebPage(prefix+raw, false)
	if !ok {
		return "", false
	}
	// 10.2500/4 is a sum.
	if prefix != "" && p.host == "doi.org" && len(strings.Join(p.path, "/")) < len("10.1000/182") {
		return "", false
	}
	return p.atHome().String(), true
}

// parseWebPage splits the URL itself, since url.Parse refuses a stray "%". A
// carried link is the value of another's parameter.
func parseWebPage(link string, carried bool) (webPage, bool) {
	_, rest, _ := strings.Cut(link, "://")
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")
	u, err := url.Parse("https://" + authority[strings.LastIndexByte(authority, '@')+1:])
	if err != nil {
		return webPage{}, false
	}
	host := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), "www.")
	host, err = idna.ToASCII(norm.NFC.String(host))
	if err != nil || host == "" || host == "www" {
		return webPage{}, false
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := u.Port(); port != "" && port != "80" && port != "443" {
		host += ":" + port
	}
	p := webPage{host: host, query: url.Values{}}
	for part := range strings.SplitSeq(withoutUserinfo(path), "/") {
		if name, parameter, _ := strings.Cut(part, ";"); hasPrefixFold(parameter, "jsessionid=") {
			part = name
		}
		if part != "" {
			p.path = append(p.path, decodeLinkPart(part, url.PathUnescape))
		}
	}
	if route := strings.TrimPrefix(fragment, "!"); strings.HasPrefix(route, "/") {
		route, routeQuery, _ := strings.Cut(route, "?")
		p.route = strings.Trim(decodeLinkPart(route, url.PathUnescape), "/")
		query += "&" + routeQuery
	}
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		key = decodeLinkPart(key, url.QueryUnescape)
		value = decodeLinkPart(value, url.QueryUnescape)
		if lower := strings.ToLower(key); key == "" || isTracking(host, lower) || isCredential(lower, value) {
			continue
		}
		if hasPrefixFold(value, "http://") || hasPrefixFold(value, "https://") {
			if carried { // each level would be escaped once more
				continue
			}
			inner, _ := parseWebPage(value, true)
			value = inner.String()
		}
		p.query.Add(key, withoutUserinfo(value))
	}
	return p, true
}

func (p webPage) String() string {
	var b strings.Builder
	b.WriteString("https://" + p.host)
	for _, part := range p.path {
		b.WriteString("/" + url.PathEscape(part))
	}
	if len(p.query) > 0 {
		b.WriteString("?" + p.query.Encode())
	}
	if p.route != "" {
		b.WriteString("#/" + url.PathEscape(p.route))
	}
	return b.String()
}

func decodeLinkPart(s string, unescape func(string) (string, error)) string {
	if plain, err := unescape(s); err == nil {
		s = plain
	}
	return norm.NFC.String(s)
}

// withoutUserinfo drops the name and password from a URL that s carries.
func withoutUserinfo(s string) string {
	head, rest, _ := strings.Cut(s, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return head + "://" + rest[at+1:]
	}
	return s
}

var trackingKeys = []string{
	"fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid", "msclkid", "yclid", "twclid", "ttclid",
	"igshid", "igsh", "mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "_ga", "_gl", "ref_src", "ref_url", "referrer", "srsltid",
	"spm", "trk", "li_fat_id", "vero_id", "oly_anon_id", "oly_enc_id", "s_cid", "cmpid", "smid", "usp", "share_id",
}

func isTracking(host, key string) bool {
	switch key {
	case "ref": // on a code host, the branch
		return !strings.Contains(host, "github") && !strings.Contains(host, "gitlab")
	case "si":
		return strings.HasSuffix(host, "spotify.com") || strings.HasSuffix(host, "youtube.com")
	case "source":
		return strings.HasSuffix(host, "medium.com")
	}
	return strings.HasPrefix(key, "utm_") || strings.HasPrefix(key, "mtm_") || slices.Contains(trackingKeys, key)
}

var credentialEndings = []string{
	"token", "secret", "password", "passwd", "apikey", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey",
	"signature", "credential", "credentials", "authorization", "sessionid", "phpsessid",
}

func isCredential(key, value string) bool {
	if value == "[redacted]" { // the host has masked it
		return true
	}
	switch key {
	case "auth", "jwt", "pass", "pwd", "sig":
		return true
	case "key", "code": // short ones name things: ?key=PROJ-7, ?code=404
		return len(value) >= 16
	}
	plain := strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", "")
	return strings.HasPrefix(key, "x-amz-") || strings.HasPrefix(key, "x-goog-") ||
		slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(plain, ending) })
}
