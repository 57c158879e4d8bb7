package redact_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/secrettest"
)

// In each text, the secret stands between « and ».
func TestMaskTakesTheSecretAndNoMore(t *testing.T) {
	for _, marked := range []string{
		"postgres login fails with password: «Zebrahorse42»",
		"DB_PASSWORD=«correcthorsebattery» make run",
		"the password is «swordfish», I think",
		"my password is «correct-horse-battery-staple».",
		"deploy with password «hunter2» today",
		"log in with password «swordfish» today",
		"I changed the password to «Tr0ub4dor&3» yesterday",
		"the password was set to «p@ssw0rd»",
		"set the password to «swordfish» and retry",
		"use «q8Zr3Lm/0pT7vB2nK9wXyZ==» there",
		"the password is: «hunter2»",
		"password for admin: «hunter2»",
		"password: «admin»\nuser: bob",
		"passcode is «483920»",
		"here is the password:\n«hunter2»\nwhy does it fail?",
		"the password is\r\n\r\n`«Zebrahorse42»`",
		"## Password\n\n```\n«Tr0ub4dor&3»\n```\n",
		"api_key:\n  \"«0a1b2c3d4e5f60718293a4b5c6d7e8f9»\"\n",
		`passphrase: "«correct horse battery»" and more`,
		"the password is `«dragon»`",
		`{\"password\":\"«swordfish»\"}`,
		"password=«$ecr3t!x»",
		"user: bob pass: «hunter2»",
		"| password | «hunter2» |",
		"SECRET_KEY_BASE=«0a1b2c3d4e5f60718293a4b5c6d7e8f9»",
		"STRIPE_KEY=«swordfish»",
		"my key is «0a1b2c3d4e5f60718293a4b5c6d7e8f9»",
		"api key «3f2504e0-4f89-41d3-9a0c-0305e82c3301» leaked",
		"Authorization: Bearer «opensesameplease»",
		"send Bearer «opensesameplease» to it",
		`curl -H "Authorization: Basic «Ym9iOnB3»" localhost`,
		"Cookie: «session=q8Zr3LmX0pT7vB2nK9»",
		"数据库密码是«Zebrahorse42»，请检查",
		"das Passwort ist «Geheim123»",
		"пароль: «Zebrahorse42»",
		"mongodb+srv://app:«p/a#s?s»@cluster.example.net/db",
		"amqp://app:«p@ss»@mq:5672/",
		"root:«hunter2»@tcp(db:3306)/app",
		"https://example.com/a?password=«abc»&page=2",
		"https://example.com/a?key=«0a1b2c3d4e5f60718293»#top",
		"https://api.telegram.org/bot1234:«AAHdqTcvCH1vGWJx-fSeofSAs0K5P»/getMe",
		"https://example.com/a/«ghp_" + strings.Repeat("q", 36) + "»/b",
		`first\n«ghp_` + strings.Repeat("q", 36) + `»\nthird`,
		"publish with «ghp_Zx8Q2mLp9R»…",
		"«SG." + "q8Zr3LmX0pT7vB2nK9aaQw.q8Zr3LmX0pT7vB2nK9».",
		"use «wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYzq8Zr3LmX0» there",
		"«-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEAaaaa\nbbbbbbbbbbbbbbbbbbbb»\nwhy does it fail?",
		"docker login -u bob -p «swordfish» registry.example.com",
		"secret_id=«q8Zr3LmX0pT7vB2nK9wE»",
		"curl --user bob:«swordfish» localhost",
		"curl -uadmin:«swordfish» localhost",
		"curl --user=admin:«swordfish» localhost",
		"echo '«swordfish»' | docker login -u bob --password-stdin",
		"echo -n «swordfish» | sudo -S apt update",
		`printf '%s\n' "«swordfish»" | gh auth login --with-token`,
		"echo '«bob:swordfish»' | sudo chpasswd",
		"sudo -S reboot <<< '«swordfish»'",
		"CREATE USER app IDENTIFIED BY '«swordfish»';",
		"alter user app identified with mysql_native_password by '«swordfish»'",
		"CREATE ROLE app LOGIN PASSWORD '«dragon»'",
		"gh secret set DEPLOY --body '«swordfish»'",
		"htpasswd -bc .htpasswd bob «swordfish»",
		"keytool -list -storepass «changeit» -keystore a.jks",
		"openssl pkcs12 -passin «pass:swordfish» -in a.p12",
		"unzip -P «swordfish» a.zip",
		"- name: DB_PASSWORD\n  value: «swordfish»\n- name: PORT",
		`{"name": "DB_PASSWORD", "value": "«swordfish»"}`,
		`<add key="ApiToken" value="«swordfish»" />`,
		"define('DB_PASSWORD', '«swordfish»');",
		`os.getenv("DB_PASSWORD", "«swordfish»")`,
		`props.put("password", "«hunter2»")`,
		"https://eth.g.alchemy.com/v2/«q8Zr3LmX0pT7vB2nK9wEq8Zr3LmX0pT7»",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := redact.Mask(before+secret+after), before+redact.Marker+after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	for _, s := range []string{
		"Password reset flow", "Password: reset flow", "the password is wrong", "the password is hashed with argon2id",
		"Password hashing: bcrypt or scrypt", "log in with password authentication", "the password field is empty",
		"Set a password to encrypt your keys", "Derive the private key (secp256k1)", "Tests pass: `pnpm -F @app/api test`",
		"Token bucket rate limits", "Design tokens: colours and spacing", "the token is expired", "max_token=4096", "Token v2.1 rollout",
		"Secret management", "API key rotation (AUTH-12)", "Bearer tokens explained", "fix(auth): refresh the token on 401",
		"Authorization: roles and scopes", "primary key: user_id", "Key decisions: PostgreSQL16", "tests pass: 120/120",
		"password: string", "token = getToken(user)", "apiKey: process.env.OPENAI_API_KEY", "PASSWORD=$DB_PASSWORD", "token: ${{ secrets.NPM }}",
		"password=<your password>", "PWD=/home/bob/app", "postgres://app:${PASSWORD}@db/app", "docker run -u 1000:1000 -p 80:80 app",
		"commit 741af021b8aa26e9af2c203d0c27d8795f869992", "3f2504e0-4f89-41d3-9a0c-0305e82c3301", "01ARZ3NDEKTSV4RRFFQ69G5FAV",
		"v1.21.0-rc.1+build.20260304", "v0.0.0-20240101120000-abcdef123456", "2026-03-04T10:00:00Z", "x86_64-unknown-linux-musl",
		"CausalSelfAttention2D.forward_pass_cached", "useX509CertificateV2Loader", "XMLHttpRequestEventTarget", "TestHTTP2ServerWithTLS13",
		"npm_config_user_agent", "sk-learn-pipeline-tutorial", "k8s-e2e-i18n-a11y-s3-v2", "ASIAN_MARKETS_OVERVIEW_2026",
		"docs/adr/0007-retries.md", "src/components/V2/OAuth2Callback/index.tsx", "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/a",
		"dist/index-Bx7kQ2mZp9LwT4vN.js", "git@github.com:acme/app.git", "ssh://git@example.com:22/app", "http://localhost:3000/@bob",
		"https://docs.google.com/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit", "https://example.com/browse?key=PROJ-7",
		"password:\n  type: string", "## Password\n\nargon2id", "## Token\n\nOAuth2Callback returns it", "keys:\n  v1beta1\n", "password:\n",
		`fields = ["password", "email"]`, `["DB_PASSWORD", "DB_HOST"]`, `t("password", "Enter it here")`, "- name: DB_PASSWORD\n  valueFrom:\n",
		"echo done && docker login", "echo hello | tee log", `echo "bob:$PW" | chpasswd`, "rows are identified by `id`", "openssl rsa -passin env:PW",
		"https://api.example.com/v1/orders/q8Zr3LmX0pT7vB2nK9wE", "date -u +%H:%M",
		"requestId: 'q8Zr3LmX0pT7vB2nK9wE'", "resolve PRRT_kwDOq8Zr3LmX0pT7",
		"-----BEGIN CERTIFICATE-----", "密码重置流程", "パスワードの再設定",
	} {
		if got := redact.Mask(s); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestMaskFindsEveryShapeInAnySentence(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, sentence := range []string{"%", "why does % fail?", "try (%).", "run `%` first", "- %\r\n- next", "部署用 % 可以吗", `he said "%", twice`} {
		for range 20 {
			for _, secret := range secrettest.All(r) {
				masked := redact.Mask(strings.Replace(sentence, "%", secret.Text, 1))
				if secrettest.Leaked(masked, []secrettest.Secret{secret}) != nil {
					t.Fatalf("%q is left in %q", secret.Value, masked)
				}
				if again := redact.Mask(masked); again != masked {
					t.Fatalf("%q is masked again, as %q", masked, again)
				}
			}
		}
	}
}

var pieces = []string{
	"password", "token", "key", " is ", " for ", " ", "\n", ":", "=", "\"", "'", `\`, "*", "://", "@", "/", ".", "?", "&", "%", "$", "-", "_", "<", ">", "[",
	"a", "Z", "7", "é", "密码", "は", "“", "ghp_", "SG.", "q8Zr3LmX0pT7", "-----BEGIN PRIVATE KEY-----", "-----END ", "mysql ", "-p", "-u ", redact.Marker,
}

func TestMaskKeepsTextValid(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 300).Draw(t, "pieces"), "")
		if got := redact.Mask(s); !utf8.ValidString(got) || got != s && !strings.Contains(got, redact.Marker) {
			t.Fatalf("%q became %q", s, got)
		}
	})
}

func FuzzMask(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Fuzz(func(t *testing.T, s string) {
		if got := redact.Mask(s); utf8.ValidString(s) && !utf8.ValidString(got) {
			t.Fatalf("%q became %q", s, got)
		}
	})
}

func BenchmarkMaskTitle(b *testing.B) {
	for b.Loop() {
		redact.Mask("ADR-0007: Retry webhook deliveries with exponential backoff")
	}
}

// The speed of each text must not fall with its size.
func BenchmarkMaskRepeated(b *testing.B) {
	for _, unit := range []string{"plain words ", "password ", "token:", "key=a&", "a://", "a-", "a.", "密码", "-----BEGIN PRIVATE KEY-----", "://?a=", "q8Zr3LmX0pT7/"} {
		for name, size := range map[string]int{"16K": 16 << 10, "256K": 256 << 10} {
			s := strings.Repeat(unit, size/len(unit))
			b.Run(strings.ReplaceAll(unit, "/", "|")+name, func(b *testing.B) {
				b.SetBytes(int64(len(s)))
				for b.Loop() {
					redact.Mask(s)
				}
			})
		}
	}
}
