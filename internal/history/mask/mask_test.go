package mask_test

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/mask"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/secrettest"
)

// unmark takes a text whose secret stands between « and », and gives it plain and masked.
func unmark(marked string) (text, masked string) {
	before, rest, found := strings.Cut(marked, "«")
	if !found {
		return marked, marked
	}
	secret, after, _ := strings.Cut(rest, "»")
	return before + secret + after, before + redact.Marker + after
}

// command masks one that stands alone.
func command(text string) string { return new(mask.Conversation).Command(text) }

func TestAnswers(t *testing.T) {
	for question, answers := range map[string][]string{
		"What is the password of the staging database?": {
			"«Tr0ub4dor&3x»", "«Summer2026!»", "«swordfish»", "«dragon»", "«admin»", "«password»", "«123456»", "«correct horse battery staple»", "«Löwenzahn»",
			"it's «swordfish»", "Sure, it is «swordfish», thanks", "use «swordfish» for now", "«swordfish», and then run the migration", "`«swordfish»`",
			"try «hunter2» and tell me if it fails", "I think it's «marmalade» but don't store it", "«swordfish»\r\n", "«blue-whale-sings»", "«k9(Lm]2;xQ»",
			"here you go: «swordfish»", "«swordfish» should work", "the staging one is \"«open sesame»\"", "«qwerty».", "«pickle» (don't commit it)", "we use «walrus» for that", "not sure, maybe «swordfish»",
			"yes", "No", "ok, go ahead", "I don't know", "I'd rather not share that", "skip that step", "it's in the vault", "look in .env", "café://vault", "ask Maria",
			"use $DB_PASSWORD", "see ~/.pgpass", "same as before", "never mind", "why do you need it?", "continue", "nein", "不知道",
			"restart the server first", "it is in 1Password",
		},
		"Please paste your API key.":                              {"«0a1b2c3d4e5f60718293a4b5c6d7e8f9»", "here: «3f2504e0-4f89-41d3-9a0c-0305e82c3301»", "«qzvtkwpmxr»", "done", "it's in config/keys.json"},
		"The SSH key has a passphrase. What is it?":               {"«my dog has fleas»", "it's «purple monkey dishwasher»", "there is none"},
		"What's the PIN for the signing token?":                   {"«4821»", "it is «0042», I think"},
		"Enter the 6-digit code from your authenticator app:":     {"«483920»", "«483 920»", "code is «483920» hurry", "it expired"},
		"npm wants a one-time password. Can you send me the OTP?": {"«918273»"},
		"What password would you like me to set for bob?":         {"«marmalade»"},
		"Would you like me to reset the password?":                {"absolutely"},
		"[sudo] password for bob:":                                {"«marmalade»"},
		"To go on I need:\n1. the host\n2. the admin password":    {"db.example.com and «Zebrahorse42»", "«marmalade»"},
		"What should I put in DB_PASSWORD?":                       {"«marmalade»"},
		"Wie lautet das Passwort für die Datenbank?":              {"«Sonnenblume»", "es ist «Sonnenblume»", "weiß ich nicht"},
		"Quel est le mot de passe ?":                              {"c'est «tournesol»", "non"},
		"¿Cuál es la contraseña?":                                 {"es «mariposa»"},
		"Какой пароль от базы?":                                   {"«ромашка»", "нет"},
		"请提供数据库密码。":                                               {"«swordfish»", "是«hunter2»，谢谢"},
		"パスワードを教えてください。":                                          {"«sakura»です"},
		"비밀번호를 알려주세요.":                                            {"«hunter2»"},
		"Should I hash the password with bcrypt or argon2id?":     {"bcrypt", "argon2id", "whichever is faster"},
		"Which password manager do you use?":                      {"Bitwarden"},
		"I fixed the password reset flow. What next?":             {"add pagination to the orders page", "pagination"},
		"Which branch should I use?":                              {"hotfix2", "swordfish", "741af021b8aa26e9af2c203d0c27d8795f869992", "4821"},
	} {
		for _, marked := range answers {
			text, want := unmark(marked)
			if got := mask.Message(text, question); got != want {
				t.Errorf("after %q\ngot  %q\nwant %q", question, got, want)
			}
		}
	}
}

// No rule knows these commands, so only the look of the password gives it away.
var unknownForms = []string{
	"./deploy.sh staging %", "acme-cli connect --as bob -k '%'", `client = Client("db.internal", "bob", "%")`, "X=% make run", "smbclient //nas/share -U bob%%",
	"sqlplus scott/%@orcl", "nmcli dev wifi connect Home %", "printf '%\\n' | ./setup", "unrar x -p% a.rar", `send "%\r"`, `{"user":"bob","p":"%"}`,
	"Run `vpn up bob %` first.", "```yaml\nldap:\n  bind: %\n```", "auth=('bob', '%')", "error: cannot open vault with %", "http -a bob:% example.com",
}

func TestWhatLooksLikeAPasswordIsMasked(t *testing.T) {
	for _, form := range unknownForms {
		for _, password := range []string{"Tr0ub4dor&3x", "Summer2026!", "Zebrahorse42", "p@ssw0rd99", "Admin@12345", "xK9mQ2vL7p", "Winter#2025", "walrus301", "g7$Kq!2zR#w", "letmein123!"} {
			at := strings.LastIndexByte(form, '%')
			if got := command(form[:at] + password + form[at+1:]); strings.Contains(got, password[2:8]) || !strings.Contains(got, redact.Marker) {
				t.Errorf("%s is left in %q", password, got)
			}
		}
	}
	for _, text := range []string{"rabbitmqctl add_user bob hunter22", "cqlsh -u bob -p hunter22", `net use z: \\nas /user:bob hunter22`, "ftp.login('bob', 'hunter22')", "rclone obscure 'hunter22'"} {
		if got := command(text); got != strings.Replace(text, "hunter22", redact.Marker, 1) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPlainWordIsMaskedByItsPlaceInALogin(t *testing.T) {
	for _, form := range []string{
		"cqlsh db -u bob -p %", "acme --username bob -P '%' sync", "xfreerdp /u:bob /p:% /v:host", "ldapwhoami -D cn=bob \\\n  -w %", "lftp -u bob,% ftp.example.com",
		"curl -d 'user=bob&p=%' example.com", "machine example.com login bob password %", `  "smtpPass": "%",`, "occ install --admin-pass '%'", "unrar x -p% a.rar",
		"rabbitmqctl add_user bob %", "cd app && ./bin/create_admin.sh bob@example.com '%' --force", "net user bob % /add", "Run `neo4j-admin dbms set-initial-password %` now.",
		`smtp.login(sender, "%")`, `get(url, auth=('bob', '%'))`, `DriverManager.getConnection(url, "app", "%");`, `await page.fill('#password', '%')`,
		"creds for the test box: bob / %", "use % as the password for the zip",
	} {
		for _, password := range []string{"marmalade", "walrus-sings-loudly", "Zebrahorse", "walrus301"} {
			if got, want := command(strings.Replace(form, "%", password, 1)), strings.Replace(form, "%", redact.Marker, 1); got != want {
				t.Errorf("with %s\ngot  %q\nwant %q", password, got, want)
			}
		}
	}
}

func TestASmallNumberedWordIsMaskedOnlyInCode(t *testing.T) {
	for _, marked := range []string{"Run `vpn up «walrus301»` first.", "Then:\n```sh\nvpn up «walrus301»\n```", "Run `ls`, since walrus301 is down.", "walrus301"} {
		if text, want := unmark(marked); mask.Message(text, "") != want {
			t.Errorf("got  %q\nwant %q", mask.Message(text, ""), want)
		}
	}
}

func TestThePushGatesRulesApply(t *testing.T) {
	hex := strings.Repeat("0a1b2c3d4e5f6978", 4)
	for _, marked := range []string{
		"echo «shippo_live_" + hex[:40] + "»", "auth_code = «" + hex[:32] + "»", "algolia: «" + hex[:32] + "»", "DATADOG = '«" + hex[:40] + "»'", "db.corp.net:5432:app:bob:«qx7vk2mzp9wj4t»",
	} {
		text, want := unmark(marked)
		if got := command(text); got != want || redact.Mask(text) != text {
			t.Errorf("got  %q\nwant %q, which package redact alone does not give", got, want)
		}
	}
}

func TestOrdinaryCommandsStay(t *testing.T) {
	for _, text := range []string{
		"git checkout -b feature/PROJ-123-OAuth2-login && git reset --hard HEAD~3", "git show 741af021b8aa26e9af2c203d0c27d8795f869992 4155857^ stash@{0}",
		"npm i react@18 @types/node@22.1.0 pnpm@v9", "docker run -p 8080:80 -u 1000:1000 postgres:16-alpine", "mkdir -p build2026 && cd build2026",
		"kubectl logs web-7d9f8b6c5d-x2k9p -n prod2", "curl localhost:3000/api/users/3f2504e0-4f89-41d3-9a0c-0305e82c3301 2>&1 | head", `date -u +%Y-%m-%dT%H:%M:%SZ`,
		`grep -rnE '^[A-Z0-9]+_v2$' --include='*.ts' src`, "go test -run 'TestHTTP2Server|TestOAuth2Login' ./...", "new Uint8Array(Float32Array, Base64Encoder, Ed25519Key)",
		"cargo build --target x86_64-unknown-linux-musl", "ssh ubuntu@ip-10-0-0-1 sha256sum Title@2x", "gh pr view acme/Shop#123; echo PR#127 Phase12 '#ff00aa'",
		`sed -n 's/^API_TOKEN=\(..*\)$/\1/p' .env`, `echo "$PASSWORD" | docker login --password-stdin`, "python3.12 -m pytest -p no:cacheprovider tests/test_login.py",
		"psql -U postgres -p 5432 shop", "sort -u names && mkdir -p walrus", "find . -name walrus -prune -o -print0", "cargo test -p walrus-core", "gh auth login --hostname walrus",
		"git log --author walrus", "go test -parallel 4 -pkgdir out", "the login page of walrus", `createUser("walrus")`, `grep -n "password" walrus`, "gcc -pthread -pedantic a.c", "see issue301 on worker12",
		`"username": "walrus"`, `date -u +"%Y-%m-%dT%H:%M:%SZ"`, `raise Missing(f"the secret {name!r} is not set")`,
		"error TS2345: Argument of type 'Int32Array' is not assignable", `repository(owner: "BlueHeron771")`, "git log --since=2026-03-04T10:00:00Z v1.21.0-rc.1",
	} {
		if got := command(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAConversationRemembersItsSecrets(t *testing.T) {
	var c mask.Conversation
	c.Message("it's orangutan", "What is the password?")
	c.Message("blue&7whale", "And the password of the replica?")
	c.Command("POSTGRES_PASSWORD=postgres API_KEY=0a1b2c3d4e5f60718293a4b5c6d7e8f9 make run")
	for _, marked := range []string{
		"./connect bob «orangutan»", "I tried «orangutan», and it failed.", "acme -p«orangutan»", "open db?x=«blue%267whale»",
		"./check «0a1b2c3d4e5f60718293a4b5c6d7e8f9»", "restart postgres", "ls orangutans", "ls src/orangutan/",
	} {
		text, want := unmark(marked)
		if got := c.Command(text); got != want || command(text) != text {
			t.Errorf("got  %q\nwant %q, and only from this conversation", got, want)
		}
	}
}

func TestEveryShapeIsMaskedConcurrently(t *testing.T) {
	secrets := secrettest.All(rand.New(rand.NewPCG(1, 1)))
	var group sync.WaitGroup
	for _, secret := range secrets {
		group.Go(func() {
			if got := mask.Message("run `"+secret.Text+"` now", "Anything else?"); secrettest.Leaked(got, secrets) != nil {
				t.Errorf("%q is left in %q", secret.Value, got)
			}
		})
	}
	group.Wait()
}

func TestMaskingTwiceChangesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"password", "token", "value", " is ", "it's ", " ", " ", "\n", ":", "=", `"`, "'", "`", `\`, "*", "**", "://", "@", "/", ".", ",", "?", "!", "(", ")", "{", "}", "-", "|", "$", "%",
		"é", "密码", "’", "“", "\u00a0", "echo ", "sudo -S", "-p", "-u ", "mysql ", "IDENTIFIED BY ", "htpasswd -b ", "login", "add_user ", "marmalade", "7", "-p", " as the ", "&", "swordfish", "Summer2026", "4821", "q8Zr3LmX0pT7", "api_key", redact.Marker,
	})
	testkit.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "")
		before := rapid.SampledFrom([]string{"", "What is the passphrase?", "Which token?", text}).Draw(t, "before")
		once := mask.Message(text, before)
		if twice := mask.Message(once, before); twice != once || !utf8.ValidString(once) {
			t.Fatalf("%q became %q, and then %q", text, once, twice)
		}
	})
}

// The speed of each text must not fall with its size.
func BenchmarkRepeated(b *testing.B) {
	for _, unit := range []string{"git commit -m 'plain words' ", "Summer2026! ", "key=a1b2c3d4e5f6 ", "a1,", "echo a | ", "'password',", "1 ", "login(a, 'walrus') ", "-u a -p\n"} {
		for name, size := range map[string]int{"16K": 16 << 10, "256K": 256 << 10} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(unit+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					mask.Message(text, "What is the password?")
				}
			})
		}
	}
}
