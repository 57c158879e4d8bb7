package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// request is how surely a message asks for a secret.
type request int

const (
	noRequest request = iota
	// mayAsk is a question near the name of a secret, such as "Should I rotate the token?"
	mayAsk
	// asksForKey is for a secret that a program makes.
	asksForKey
	// asksForPassword is for a secret that a person chooses, so the answer may be any words.
	asksForPassword
)

// requestOf reads the end of a message, which is where its questions are.
func requestOf(message string) (surest request) {
	const reach = 4 << 10
	sentences := sentencesOf(message[max(0, len(message)-reach):])
	for i, sentence := range sentences {
		named := secretNamed(sentence)
		switch {
		case named <= surest:
		case isRequested(sentences, i):
			surest = named
		case slices.ContainsFunc(sentences[max(0, i-1):min(len(sentences), i+3)], asks), i >= len(sentences)-2:
			surest = max(surest, mayAsk)
		}
	}
	return surest
}

// isRequested reports whether the reader is asked for the secret that sentence i names.
func isRequested(sentences []string, i int) bool {
	const maxSentence, maxShort, closing = 250, 12, 8
	sentence := sentences[i]
	if len(sentence) > maxSentence || !isQuestion(sentence) && i < len(sentences)-closing {
		return false
	}
	if asksForValue(sentence) {
		return true
	}
	// A prompt, such as "[sudo] password for bob:".
	if i == len(sentences)-1 && strings.HasSuffix(strings.TrimRight(sentence, "*`"), ":") {
		return true
	}
	// "The key has a passphrase. What is it?"
	for _, next := range sentences[i+1 : min(len(sentences), i+3)] {
		list := wordsOf(next)
		if asksForValue(next) && len(list) <= maxShort && (holdsAny(list, []string{"it", "one", "them", "yours"}) || len(list) <= 4) {
			return true
		}
	}
	// An item in a list of what is needed.
	head := i
	for head > 0 && isListItem(sentences[head]) {
		head--
	}
	return head < i && len(wordsOf(sentence)) <= maxShort && asksForValue(sentences[head])
}

func asksForValue(sentence string) bool {
	list := wordsOf(sentence)
	opener := list[:min(len(list), 1)]
	// "Which password would you like me to set?" is no mere offer.
	isOffer := containsAny(strings.ToLower(sentence), offers) && !holdsAny(opener, []string{"what", "which"})
	return asks(sentence) && !holdsAny(opener, designOpeners) && !isOffer
}

func sentencesOf(s string) (sentences []string) {
	start := 0
	add := func(end int) {
		if sentence := strings.TrimSpace(s[start:end]); sentence != "" {
			sentences = append(sentences, sentence)
		}
		start = end
	}
	for i, r := range s {
		isStop := strings.ContainsRune(".?!", r) && strings.HasPrefix(s[i+1:], " ") && i > 0 && !isDigit(s[i-1])
		if r == '\n' || isStop || r == '。' || r == '？' {
			add(i + len(string(r)))
		}
	}
	add(len(s))
	return sentences
}

func isListItem(sentence string) bool { return isDigit(sentence[0]) || isOneOf(sentence[0], "-*") }

// wordsOf gives the words of s in lower case. It parts a name such as DB_PASSWORD.
func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

func holdsAny(words, list []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
}

func containsAny(s string, list []string) bool {
	return slices.ContainsFunc(list, func(part string) bool { return strings.Contains(s, part) })
}

// secretNamed gives the request that a sentence would make if it were a question.
func secretNamed(sentence string) (named request) {
	lower := strings.ToLower(sentence)
	if containsAny(lower, passwordPhrases) {
		return asksForPassword
	}
	if containsAny(lower, keyPhrases) {
		named = asksForKey
	}
	list := wordsOf(sentence)
	for i, word := range list {
		switch kind := max(labelOf("", word), labelOf("", strings.TrimSuffix(word, "s"))); {
		case kind == passwordLabel, word == "credentials", word == "creds", word == "pin" && strings.Contains(sentence, "PIN"):
			// A word that follows would make it a subject, as in "password manager".
			if i+1 == len(list) || isChat(list[i+1]) || !strings.Contains(lower, word+" "+list[i+1]) || listed(verbsOfHaving, list[i+1]) {
				return asksForPassword
			}
			named = max(named, mayAsk)
		case kind == keyLabel, listed(codeNames, word), word == "key" && i > 0 && listed(keyKinds, list[i-1]):
			named = asksForKey
		case kind == vagueLabel, word == "code" && holdsAny(list, codeKinds):
			named = max(named, mayAsk)
		}
	}
	return named
}

func asks(sentence string) bool {
	return isQuestion(sentence) || holdsAny(wordsOf(sentence), requestWords) || containsAny(sentence, requestSigns)
}

func isQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, "*`)\""))
	return strings.ContainsRune("?？؟", last)
}

func isStopWord(word string) bool {
	stop := true
	new(words.Scanner).Scan(word, func(words.Token) { stop = false })
	return stop
}

// isChat is true of a stop word, and of one that only steers a conversation.
func isChat(word string) bool {
	chat := true
	new(words.Scanner).Scan(word, func(t words.Token) { chat = chat && words.Prior(t.Text, t.Stem) <= words.Framing })
	return chat && !has(word, isDigit)
}

var (
	// passwordPhrases are the names that labelOf does not know. Some are stems, to cover their cases.
	passwordPhrases = []string{
		"pass phrase", "seed phrase", "recovery phrase", "secret phrase", "mnemonic", "security answer", "security question",
		"passwort", "kennwort", "wachtwoord", "mot de passe", "phrase secrète", "contraseña", "contrasena", "senha", "palavra-passe", "parola", "hasł",
		"lösenord", "passord", "adgangskode", "salasan", "heslo", "jelsz", "şifre", "kata sandi", "mật khẩu", "парол", "κωδικ",
		"密码", "密碼", "口令", "パスワード", "パスフレーズ", "暗証番号", "비밀번호", "암호", "كلمة المرور", "كلمة السر", "סיסמ", "पासवर्ड", "รหัสผ่าน",
	}
	keyPhrases = []string{
		"schlüssel", "bestätigungscode", "clé", "jeton", "clave", "chave", "chiave", "código", "codice", "ключ", "токен", "код",
		"密钥", "密鑰", "金鑰", "令牌", "验证码", "驗證碼", "トークン", "キー", "認証コード", "確認コード", "토큰", "인증번호", "인증 코드",
	}
	codeNames = []string{"pin", "otp", "totp", "2fa", "mfa", "tan", "cvv", "cvc"}
	// codeKinds tell a code that proves who you are from source code.
	codeKinds = []string{
		"verification", "vérification", "time", "digit", "authenticator", "authentication", "sms", "recovery", "backup", "security", "access",
		"confirmation", "sent", "texted", "emailed", "email", "phone", "device", "unlock", "received", "receive", "activation", "pairing",
	}
	verbsOfHaving = []string{"set", "configured", "protects", "protected", "unlocks", "opens", "belongs", "required"}
	requestWords  = []string{
		"please", "paste", "provide", "enter", "send", "give", "tell", "share", "type", "supply", "reply", "need", "needs", "know", "asking", "asks", "waiting",
		"bitte", "brauche", "benötige", "gib", "veuillez", "besoin", "merci", "favor", "necesito", "preciso", "inserisci", "podaj", "graag",
		"пожалуйста", "введите", "пришлите", "укажите", "нужен",
	}
	requestSigns = []string{"请", "請", "需要", "什么", "什麼", "ください", "下さい", "ですか", "ますか", "必要", "주세요", "필요"}
	// designOpeners start a question about how to treat a secret, whose answer is not the secret.
	designOpeners = []string{"should", "shall", "how", "where", "why", "when"}
	offers        = []string{"want me to", "like me to"}
)
