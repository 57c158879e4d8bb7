package redact

import (
	"slices"
	"strings"
	"sync"
)

// passwordOption is an option that takes a password, after a word that names the command.
type passwordOption struct {
	command, option string
	// joined means that the password can only follow with no space.
	joined bool
}

var passwordOptions = []passwordOption{
	{"mysql", "-p", true}, {"mysqldump", "-p", true}, {"mysqladmin", "-p", true}, {"mariadb", "-p", true}, {"7z", "-p", true},
	{"sshpass", "-p", false}, {"login", "-p", false}, {"mongo", "-p", false}, {"mongosh", "-p", false}, {"mongodump", "-p", false},
	{"redis-cli", "-a", false}, {"sqlcmd", "-P", false}, {"zip", "-P", false}, {"unzip", "-P", false}, {"ipmitool", "-P", false},
	{"ldapsearch", "-w", false}, {"ldapadd", "-w", false}, {"ldapmodify", "-w", false}, {"add-generic-password", "-w", false},
	{"ssh-keygen", "-N", false}, {"ssh-keygen", "-P", false}, {"openssl", "-k", false}, {"unlock-keychain", "-p", false},
	{"secret", "-b", false}, {"secret", "--body", false}, {"secret", "--value", false}, {"create-secret", "--secret-string", false},
}

var optionsByCommand = sync.OnceValue(func() map[string][]passwordOption {
	options := map[string][]passwordOption{}
	for _, o := range passwordOptions {
		options[o.command] = append(options[o.command], o)
	}
	return options
})

// stdinReaders are the commands and options that read a secret from their input.
var stdinReaders = []string{
	"--password-stdin", "--passphrase-fd", "--with-token", "--stdin", "chpasswd", "passwd", "smbpasswd", "htpasswd", "kinit", "cryptsetup",
	"login", "secret",
}

// commandPasswords finds the passwords that only their place in a command gives away.
func commandPasswords(s string) (found []Span) {
	var c command
	for end := 0; end < len(s); {
		start := skip(s, end, isSpace)
		if strings.Contains(s[end:start], "\n") && c.previous != `\` && c.previous != "|" {
			c = command{}
		}
		end = skip(s, start, func(c byte) bool { return !isSpace(c) })
		if secret := c.read(s, Span{start, end}); !isPlaceholder(secret.In(s)) {
			found = append(found, secret)
		}
		c.previous = s[start:end]
	}
	return found
}

// command is what the earlier words of a command line said.
type command struct {
	previous string
	// options are those of the latest command that was named.
	options []passwordOption
	// echoed is what echo or printf wrote, and piped means that a pipe followed.
	echoed Span
	piped  bool
	// readsSecret means that one of stdinReaders was named.
	readsSecret bool
	// untilPassword counts down the arguments of htpasswd -b.
	untilPassword int
}

// read takes the next word, and gives the password that it reveals. The span is empty if
// there is none.
func (c *command) read(s string, at Span) Span {
	field := at.In(s)
	word := strings.TrimRight(field, "`\"');")
	word = word[skipBack(word, len(word), isTokenByte):]
	if options := optionsByCommand()[word]; options != nil {
		c.options = options
	}
	readsSecret := slices.Contains(stdinReaders, word) || strings.HasSuffix(c.previous, "sudo") && isOption(word) && strings.Contains(word, "S")
	c.readsSecret = c.readsSecret || readsSecret
	switch {
	case field == "&&" || field == ";" || field == "||":
		*c = command{}
	case strings.HasPrefix(field, "|"):
		c.piped = true
		c.options = nil
	case (strings.HasSuffix(c.previous, "echo") || strings.HasSuffix(c.previous, "printf")) && !c.piped:
		c.echoed = echoed(s, at.Start)
	}
	switch {
	case readsSecret && c.piped && c.echoed.End > 0:
		secret := c.echoed
		c.echoed = Span{}
		return secret
	case c.readsSecret && c.previous == "<<<":
		return argument(s, at.Start)
	case strings.HasSuffix(c.previous, "htpasswd") && isOption(field) && strings.Contains(field, "b"):
		c.untilPassword = 3 - strings.Count(field, "n") // the file, which -n leaves out, and the user
	case c.untilPassword > 0 && !isOption(field):
		if c.untilPassword--; c.untilPassword == 0 {
			return argument(s, at.Start)
		}
	case strings.EqualFold(c.previous, "identified") && (strings.EqualFold(field, "by") || strings.EqualFold(field, "with")):
		return sqlPassword(s, at.Start, c.previous == "IDENTIFIED")
	case field == "PASSWORD" || c.previous == "with" && field == "password":
		if value, quoted := readValue(s, skip(s, at.End, isBlank), bySyntax); quoted && s[value.Start-1] == '\'' {
			return value
		}
	}
	return c.optionValue(s, at)
}

// optionValue finds a password in the word after an option, or joined to one.
func (c *command) optionValue(s string, at Span) Span {
	field := at.In(s)
	for _, o := range c.options {
		switch {
		case !o.joined && c.previous == o.option:
			c.options = nil // or the -p of a later mkdir would count
			return argument(s, at.Start)
		case o.joined && strings.HasPrefix(field, o.option):
			return argument(s, at.Start+len(o.option))
		}
	}
	if !strings.Contains(field, ":") {
		return Span{}
	}
	expected := slices.Contains(loginOptions, c.previous) || strings.HasPrefix(field, "-u") || strings.HasPrefix(field, "--user=")
	return loginPassword(s, at, expected)
}

// loginOptions take user:password.
var loginOptions = []string{"-u", "--user", "--proxy-user", "--auth", "--creds"}

func isOption(s string) bool {
	return len(s) > 1 && s[0] == '-' && (s[1] == '-' || len(s) <= len("-keystore") && all(s[1:], isLetter))
}

// argument reads a value that is neither a path nor the next option.
func argument(s string, start int) Span {
	value, _ := readValue(s, start, bySyntax)
	if word := value.In(s); isLocation(word) || isOption(word) || word == `\` {
		return Span{}
	}
	return value
}

// echoed reads what echo or printf writes, past its options and a format.
func echoed(s string, start int) Span {
	for range 2 {
		end := skip(s, start, func(c byte) bool { return !isSpace(c) })
		if field := s[start:end]; isOption(field) || strings.HasPrefix(strings.TrimLeft(field, `"'`), "%s") {
			start = skip(s, end, isBlank)
		}
	}
	value := argument(s, start)
	if _, password, isLogin := strings.Cut(value.In(s), ":"); isLogin && isPlaceholder(password) {
		return Span{}
	}
	return value
}

// sqlPassword reads the password in IDENTIFIED [WITH plugin] BY 'password'. Oracle needs
// no quotes, but only capitals tell its statement from a sentence.
func sqlPassword(s string, at int, inCapitals bool) Span {
	const reach = 50
	near := s[at:min(len(s), at+reach)]
	by := max(strings.Index(near, "BY "), strings.Index(near, "by "))
	if by < 0 {
		return Span{}
	}
	start := at + by + len("BY ")
	value, quoted := readValue(s, start, bySyntax)
	if inCapitals || quoted && s[start] == '\'' {
		return value
	}
	return Span{}
}

// loginPassword finds the password in user:password@host, or in user:password if a
// login is expected. The span is empty if the field has none.
func loginPassword(s string, field Span, expected bool) Span {
	user, rest, _ := strings.Cut(s[field.Start:field.End], ":")
	start := field.Start + len(user) + 1
	at := strings.LastIndexByte(rest, '@')
	switch {
	case strings.Contains(rest, "//") || hasSuffixFold(user, "mailto") || strings.Contains(user, "+") && strings.Contains(user, "%"): // date -u +%H:%M
	case expected:
		password := strings.TrimRight(rest, "\"'`")
		if !all(password, isDigit) { // docker run -u 1000:1000
			return Span{start, start + len(password)}
		}
	case at > 0 && at+1 < len(rest) && isLetter(rest[at+1]) && !strings.HasPrefix(rest[at+1:], "sha256:"):
		if password := rest[:at]; !strings.ContainsAny(password, "/\"'`") && isPasswordLike(password) {
			return Span{start, start + at}
		}
	}
	return Span{start, start}
}
