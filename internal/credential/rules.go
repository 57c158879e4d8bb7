package credential

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// rule finds a credential that has no form of its own by where it stands.
type rule struct {
	id string
	// keywords, in lower case, pick the lines that the regex reads. before and after
	// count the lines around each that a match may also need.
	keywords      []string
	before, after int
	// files, in place of keywords, are parts of the names of the files that it reads whole.
	files []string
	// regex has the value in the first group that matches.
	regex func() *regexp.Regexp
	// isSecret tells a credential from a placeholder or a test value.
	isSecret func(m Match) bool
}

const assignmentRule = "password-assignment"

// The parts of the rules' regexes.
const (
	// secretName is the end of a name that says that its value is a secret.
	secretName = `(?i:(?:pass(?:word|wd|phrase)?|pwd|_pw|secret(?:[_-]?key(?:[_-]?base)?)?|token|(?:api|access|signing|encryption)[_-]?key)` +
		`(?:_(?:prod|production|staging|live))?)`
	// assigns stands between such a name and its value: a sign, perhaps with a type
	// before it or a bracket after it, or the comma in define("NAME", "value").
	assigns = `(?:(?:["']\]?)?[ \t]*(?::=|=>|=|:|: \w+ =|= \(\r?\n)|["'],)[ \t]*`
	// assignedValue is in quotes, or else runs to the next space or quote.
	assignedValue = `(?:"([!#-~]{8,})"|'([!-&(-~]{8,})'|([!#-&(-~]{8,}))`
	// notInURL ends a URL in code or prose.
	notInURL = `\s"'\x60`
	// urlLogin is a URL's user, password and host.
	urlLogin = `[^:/` + notInURL + `]*:([^@` + notInURL + `]+(?:@[^@/,` + notInURL + `]+)*)@[\w.\[${%<-][^@/\\,;)` + notInURL + `]*`
)

// lazyRegex spares a program the time to compile the rules that its text never needs.
func lazyRegex(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// URLRegex matches a URL with a login, of which [IsURLPassword] is the judge. [Find] leaves
// it out, so that the push gate can run it inside gitleaks, which also looks under base64.
var URLRegex = lazyRegex(`://` + urlLogin)

var rules = []rule{
	{
		id:       "url-password", // as PHP writes it in JSON
		keywords: []string{`:\/\/`},
		regex:    lazyRegex(`:\\/\\/` + urlLogin),
		isSecret: IsURLPassword,
	},
	{
		id:       "dsn-password", // as Go's MySQL driver writes it
		keywords: []string{"@tcp("},
		regex:    lazyRegex(`\w:([^:` + notInURL + `]+)@tcp\([^)\s]+`),
		isSecret: isDSNPassword,
	},
	{
		id:       "pgpass-password",
		files:    []string{"pgpass"},
		regex:    lazyRegex(`(?m)^[^#:\s]+:(?:\d+|\*):[^:\s]+:[^:\s]+:(\S+)`),
		isSecret: isPgpassPassword,
	},
	{
		id:       "pgpass-password", // in any other file, only PostgreSQL's usual ports tell such a line
		keywords: []string{":5432:", ":6432:", ":5433:"},
		regex:    lazyRegex(`[\w.*-]+:(?:5432|6432|5433):[\w*-]+:[\w.@*-]+:([^` + notInURL + `]+)`),
		isSecret: isPgpassPassword,
	},
	{
		id:       "netrc-password",
		files:    []string{"netrc", ".authinfo", "msmtprc"},
		regex:    lazyRegex(`\bpassword[ \t]+"?([^\s"]+)`),
		isSecret: func(m Match) bool { return chosen(m.Secret) },
	},
	{
		id:       "netrc-password",
		keywords: []string{"machine "},
		after:    2,
		regex:    lazyRegex(`\bmachine \S+\s+login \S+\s+password ([^` + notInURL + `]+)`),
		isSecret: isRandom,
	},
	{
		id:       "xml-password",
		keywords: []string{"password>", "passphrase>", "secret>"},
		after:    2,
		regex:    lazyRegex(`(?i)(?:password|passphrase|secret)>\s*(?:<!\[CDATA\[)?([^<\s]{8,}?)(?:\]\]>)?\s*</`),
		isSecret: isXMLPassword,
	},
	{
		id:       "password-pair", // Kubernetes, ECS and .NET give the name and the value a key each
		keywords: []string{" value: ", `"value":`, ` value="`, " value = \""},
		before:   1,
		regex:    lazyRegex(`(?i:name|key)"?[ \t]*[:=][ \t]*["']?[\w.-]*` + secretName + `["']?,?\s+"?(?i:value)"?[ \t]*[:=][ \t]*` + assignedValue),
		isSecret: isRandom,
	},
	{
		id:       "password-pair",
		keywords: []string{"- value: "},
		after:    1,
		regex:    lazyRegex(`- value: ` + assignedValue + `\s+name: ["']?[\w.-]*` + secretName + `\b`),
		isSecret: isRandom,
	},
	{
		id: assignmentRule,
		keywords: []string{
			"pass", "pwd", "_pw", "secret", "token", "apikey", "api_key", "api-key", "accesskey", "access_key", "access-key",
			"signingkey", "signing_key", "signing-key", "encryptionkey", "encryption_key", "encryption-key",
		},
		after:    1,
		regex:    lazyRegex(secretName + assigns + assignedValue),
		isSecret: isAssignedSecret,
	},
	{
		id:       "password-argument", // of a command, a Dockerfile or SQL
		keywords: []string{"-password ", "sshpass ", "requirepass ", "env ", "password '", "identified by "},
		regex: lazyRegex(`(?:--[a-z-]*password|sshpass -p|requirepass|ENV \w*` + secretName +
			`|(?i:(?:with|encrypted|login) password|identified by)) +` + assignedValue),
		isSecret: isRandom,
	},
	{
		id:       "password-argument",
		keywords: []string{"mysql ", "mysqldump "},
		regex:    lazyRegex(`mysql(?:dump)? (?:\S+ ){0,12}?-p` + assignedValue),
		isSecret: isRandom,
	},
	{
		id:       "bearer-token",
		keywords: []string{"bearer "},
		regex:    lazyRegex(`(?:Bearer|bearer|BEARER) +(?:["'] \+ ["'])?([\w.~+/|-]{16,}=*)`),
		isSecret: isRandom,
	},
	{
		id:       "authorization-header",
		keywords: []string{"authorization"},
		regex:    lazyRegex(`(?i)authorization["'\]]*[ \t]*[:=,][ \t]*["'\x60]?(?:basic|token) +([\w.~+/-]{16,}=*)`),
		isSecret: isHeaderSecret,
	},
	{
		id:       "anthropic-token",
		keywords: []string{"sk-ant-"},
		regex:    lazyRegex(`sk-ant-[a-z]{3,5}\d\d-([\w-]{40,})`),
		isSecret: isRandom,
	},
}

func isRandom(m Match) bool { return generated(m.Secret) }

func isDSNPassword(m Match) bool {
	_, host, _ := strings.Cut(m.Text, m.Secret+"@tcp(")
	return isPasswordFor(host, m.Secret)
}

func isPgpassPassword(m Match) bool {
	host, _, _ := strings.Cut(m.Text, ":")
	return isPasswordFor(host, m.Secret)
}

func isXMLPassword(m Match) bool {
	return generated(m.Secret) || strings.HasSuffix(m.File, "settings.xml") && chosen(m.Secret)
}

// portAndPath is what stands in a password's place in https://host:8080/users/@me.
var portAndPath = lazyRegex(`^(?:\d*|\$?\{[^}]*\}|\$\w+|%[sdv]|port)[/?#,]|://`)

// IsURLPassword tells a real password in a match of [URLRegex] from an example.
func IsURLPassword(m Match) bool {
	host := m.Text[strings.LastIndexByte(m.Text, '@')+1:]
	password := m.Secret
	if decoded, err := url.PathUnescape(password); err == nil {
		password = decoded
	}
	return !portAndPath().MatchString(m.Secret) && isPasswordFor(host, password)
}

// madeUpHost matches a name that is reserved for examples, a template, or one word,
// as the services of a Compose file are.
var madeUpHost = lazyRegex(`(?i)^[^.]*$|[$<{%]|example|host\b|your|\.(?:test|invalid|local)$`)

// isPasswordFor asks more of a password the less real its host looks.
func isPasswordFor(hostAndPort, password string) bool {
	host, _, _ := strings.Cut(strings.ToLower(hostAndPort), ":")
	address, _ := netip.ParseAddr(host)
	switch {
	case host == "localhost", strings.HasSuffix(host, ".localhost"), host == "host.docker.internal",
		address.IsLoopback(), address.IsUnspecified(), strings.HasPrefix(hostAndPort, "[::1]"):
		return false
	case madeUpHost().MatchString(host):
		return generated(password)
	}
	return chosen(password)
}

var (
	// credentialFile matches the files that exist to hold real credentials.
	credentialFile = lazyRegex(`(?i)(?:^|/)(?:\.env(?:\.(?:prod\w*|stag\w*|live))?|(?:prod\w*|stag\w*|secrets?)\.env|\.pypirc|\.my\.cnf|\.pg_service\.conf|\.s3cfg)$`)
	// sourceFile matches code, where a value without quotes is an expression.
	sourceFile = lazyRegex(`(?i)\.(?:[cm]?[jt]sx?|go|py|rb|rs|java|kts?|scala|swift|cs|php|c|cc|cpp|h|hpp|dart|exs?|lua|vue|svelte|html?|css|map|tf|nix)$`)
	// call matches the start of an expression in a file of any other kind.
	call = lazyRegex(`^[\w.]+[(\[](?:.*[)\]][;,]?)?$`)
	// nextField starts the next part of a connection string or a query.
	nextField = lazyRegex(`[;&][A-Za-z][\w ]{2,}=|[;&][A-Z][a-z]+$|\x60[,;)]*$`)
	// listed matches a name that a comma follows.
	listed = lazyRegex(`^[\w-]+["'],`)
	// passwordName tells a password from a token or a key, which is long or has symbols.
	passwordName = lazyRegex(`(?i)^(?:pass|pwd|_pw|secret)`)
)

func isAssignedSecret(m Match) bool {
	value := m.Secret
	if quoted := !strings.HasSuffix(m.Text, value); !quoted {
		if listed().MatchString(m.Text) {
			return false
		}
		if end := nextField().FindStringIndex(value); end != nil {
			value = value[:end[0]]
		} else if sourceFile().MatchString(m.File) {
			return false
		}
		if call().MatchString(value) || sourceFile().MatchString(m.File) && !passwordName().MatchString(m.Text) {
			return false
		}
	}
	if !passwordName().MatchString(m.Text) && len(value) < 32 && !strings.ContainsAny(value, "!#$%&*@^~?") {
		return false
	}
	return generated(value) || credentialFile().MatchString(m.File) && chosen(value)
}

func isHeaderSecret(m Match) bool {
	if !strings.Contains(strings.ToLower(m.Text), "basic ") {
		return generated(m.Secret)
	}
	login, _ := base64.StdEncoding.DecodeString(m.Secret)
	_, password, _ := strings.Cut(string(login), ":")
	return generated(password)
}

var (
	// secretUse matches the words that make a name more than a plain "key".
	secretUse = lazyRegex(`(?i)secret|pass|api|access|private|token|auth|cred|crypt|sign|master|licen`)
	// slug matches a value such as ingress/default/web.
	slug = lazyRegex(`^[a-z\d]+(?:[/._-][a-z\d]*)+$`)
)

// IsIdentifier reports whether a match of gitleaks' generic rule is no credential, but
// the key of a map or a bucket, or a constant that spells its own name.
func IsIdentifier(m Match) bool {
	if m.Rule != GenericRule || !slug().MatchString(m.Secret) {
		return false
	}
	name, _, _ := strings.Cut(m.Text, m.Secret)
	if strings.Contains(strings.ToLower(name), strings.ReplaceAll(m.Secret, "_", "")) {
		return true
	}
	_, inWords := countLetters(m.Secret)
	return !secretUse().MatchString(name) && inWords*2 > len(m.Secret)
}
