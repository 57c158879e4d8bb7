package redact

import (
	"cmp"
	"strings"
)

// urlSecrets finds the logins, signatures and tokens in URLs of any scheme. A random
// name elsewhere in a URL stays, since it is usually the id of a page.
func urlSecrets(s string) (found []Span) {
	for at := 0; ; {
		next := strings.Index(s[at:], "://")
		if next < 0 {
			return found
		}
		start := at + next + len("://")
		at = urlEnd(s, start)
		url := s[start:at]
		for _, secret := range secretsOfURL(url) {
			if value := url[secret.Start:secret.End]; !isPlaceholder(value) {
				found = append(found, Span{start + secret.Start, start + secret.End})
			}
		}
	}
}

// urlEnd finds the end of a URL, or the "://" of another that it carries.
func urlEnd(s string, i int) int {
	for i < len(s) && !isSpace(s[i]) && !isOneOf(s[i], "\"<>`") && !strings.HasPrefix(s[i:], "://") {
		i++
	}
	return i
}

// secretsOfURL takes a URL without its scheme.
func secretsOfURL(url string) (found []Span) {
	if login, ok := loginOf(url); ok {
		found = append(found, login)
	}
	isValueByte := func(c byte) bool { return c < 0x7f && !isOneOf(c, "&#;')],") }
	pathHoldsSecret := false
	previous := ""
	for i := 0; i < len(url); {
		end := skip(url, i, isTokenByte)
		name := url[i:end]
		switch {
		case name == "":
			end++
		case i > 0 && isOneOf(url[i-1], "?&#;") && strings.HasPrefix(url[end:], "="):
			start := end + 1
			valueEnd := skip(url, start, isValueByte)
			if isSecretParameter(name, url[start:valueEnd]) {
				found = append(found, Span{start, valueEnd})
			}
			end = valueEnd
		case listed(secretPathWords, name), strings.HasPrefix(name, "bot") && strings.HasPrefix(url[end:], ":"):
			pathHoldsSecret = true
		case (pathHoldsSecret || isAPIVersion(previous) && !isUUID(name)) && isKeyLike(name) && !startsWithExtension(url[end:]):
			found = append(found, Span{i, end})
		}
		previous = cmp.Or(name, previous)
		i = end
	}
	return found
}

// secretPathWords come before a token in a URL's host or path, as in hooks.slack.com.
var secretPathWords = []string{
	"hooks", "hook", "webhook", "webhooks", "webhookb2", "token", "key", "reset", "reset-password", "password-reset", "invite", "verify", "magic-link",
	"rpc", "quiknode", "mainnet", "apikey", "api-key", "secret",
}

// isAPIVersion is true of the v2 in /v2/KEY. The id of a record would follow the name of
// its collection instead.
func isAPIVersion(s string) bool { return len(s) == 2 && s[0] == 'v' && isDigit(s[1]) }

// loginOf finds the password before a URL's host, or a token in place of the user.
func loginOf(url string) (Span, bool) {
	authority := url[:skip(url, 0, func(c byte) bool { return !isOneOf(c, "/?#") })]
	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority, ':')
	if at < 0 && colon >= 0 && !startsWithPort(authority[colon+1:]) && authority[0] != '[' {
		// People do not escape the slashes in a password.
		at = strings.IndexByte(url, '@')
	}
	switch {
	case at < 0:
		return Span{}, false
	case colon < 0 || colon > at:
		return Span{0, at}, isKeyLike(url[:at])
	case isKeyLike(url[:colon]):
		return Span{0, at}, true
	}
	return Span{colon + 1, at}, true
}

func startsWithPort(s string) bool {
	end := skip(s, 0, isDigit)
	return end > 0 && end <= len("65535") && (end == len(s) || !isAlnum(s[end]))
}

// isSecretParameter knows the names that mean a secret only in a URL's query. Others,
// such as access_token, are labels anywhere.
func isSecretParameter(name, value string) bool {
	if listed([]string{"key", "code", "session", "sid", "ticket", "appid"}, name) {
		return len(value) >= minOpaque // short ones name things: ?key=PROJ-7, ?code=404
	}
	return listed([]string{"sig", "hmac", "auth", "jwt", "pass", "pwd"}, name) ||
		hasSuffixFold(name, "signature") || hasSuffixFold(name, "credential") || hasSuffixFold(name, "sessionid") || hasSuffixFold(name, "token")
}
