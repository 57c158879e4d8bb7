package redact

import "strings"

// pairedValue finds the value of a name that is itself data, as in define("NAME", "value"),
// or where the name and the value have a key each, as in Kubernetes.
func pairedValue(s string, name Span, m mention) (Span, bool) {
	const maxGap = 80
	if m.label == vagueLabel {
		return Span{}, false
	}
	near := s[:min(len(s), name.End+maxGap)]
	isQuoted := name.End < len(s) && isQuote(s[name.End])
	next := skip(near, name.End, func(c byte) bool { return isSpace(c) || isOneOf(c, `"'\,>`) })
	gap := s[name.End:next]
	key := near[next:skip(near, next, isTokenByte)]
	m.joint = bySyntax
	var value Span
	switch {
	case listed(valueKeys, key) && !strings.Contains(gap, "\n\n"):
		start, joint := readJoint(s, next+len(key))
		if joint < byColon && key[0] != '-' {
			return Span{}, false
		}
		value, m.quoted = readValue(s, start, joint)
	case isQuoted && strings.Contains(gap, ",") && isQuote(s[next-1]):
		value, m.quoted = readValue(s, next-1, bySyntax)
		// Otherwise it is the next name in a list.
		word := value.In(s)
		if !m.quoted || isCode(word) || labelOf("", word) != noLabel {
			return Span{}, false
		}
		isCall := strings.HasPrefix(s[min(len(s), value.End+1):], ")") && startsCall(s, name.Start) && !has(m.name, isLower)
		if !isCall && !isPasswordLike(word) && !isHexID(word) {
			return Span{}, false
		}
	default:
		return Span{}, false
	}
	return value, m.isSecret(value.In(s))
}

// valueKeys introduce the value of the name before them.
var valueKeys = []string{"value", "default", "defaultValue", "ParameterValue", "--value", "--body", "--secret-string"}

// startsCall reports whether the quoted name that holds s[i] is a function's first argument.
func startsCall(s string, i int) bool {
	head := s[max(0, i-maxWord):i]
	head = head[:skipBack(head, len(head), func(c byte) bool { return isTokenByte(c) || c == '.' })]
	head = strings.TrimRight(head, `"' `)
	return len(head) > 1 && head[len(head)-1] == '(' && isAlnum(head[len(head)-2])
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }
