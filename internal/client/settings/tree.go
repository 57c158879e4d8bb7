package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The accessors give a zero value for a missing node or one of another type.

func as[T hujson.ValueTrimmed](v *hujson.Value) (t T) {
	if v != nil {
		t, _ = v.Value.(T)
	}
	return t
}

func object(v *hujson.Value) *hujson.Object { return as[*hujson.Object](v) }
func array(v *hujson.Value) *hujson.Array   { return as[*hujson.Array](v) }
func number(v *hujson.Value) int            { return int(as[hujson.Literal](v).Int()) }

func text(v *hujson.Value) string {
	if literal := as[hujson.Literal](v); literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

// member finds the last of that name, as the clients' parsers do.
func member(v *hujson.Value, name string) *hujson.Value {
	if o := object(v); o != nil {
		for i := range slices.Backward(o.Members) {
			if text(&o.Members[i].Name) == name {
				return &o.Members[i].Value
			}
		}
	}
	return nil
}

// trailingComma returns the end of an item that a comma follows although it is the
// last of its object or array, or else -1.
func trailingComma(root *hujson.Value) (offset int) {
	for v := range root.All() {
		var last *hujson.Value
		if o := object(v); o != nil && len(o.Members) > 0 {
			last = &o.Members[len(o.Members)-1].Value
		} else if a := array(v); a != nil && len(a.Elements) > 0 {
			last = &a.Elements[len(a.Elements)-1]
		}
		if last != nil && last.AfterExtra != nil {
			return last.EndOffset
		}
	}
	return -1
}

// dropMembers and dropElements report whether they left nothing, not even a comment. The
// comments of a dropped item stay where it was.

func dropMembers(v *hujson.Value, drop func(string, *hujson.Value) bool) bool {
	o := object(v)
	if o == nil || len(o.Members) == 0 {
		return false
	}
	var kept []hujson.ObjectMember
	var comments hujson.Extra
	for _, m := range o.Members {
		if drop(text(&m.Name), &m.Value) {
			comments = slices.Concat(comments, commentsIn(&m.Name), commentsIn(&m.Value))
			continue
		}
		m.Name.BeforeExtra = slices.Concat(comments, m.Name.BeforeExtra)
		comments = nil
		kept = append(kept, m)
	}
	o.Members = kept
	o.AfterExtra = slices.Concat(comments, o.AfterExtra)
	if len(kept) > 0 {
		closeList(&kept[len(kept)-1].Value, &o.AfterExtra)
		return false
	}
	if isBlank(o.AfterExtra) {
		o.AfterExtra = nil
	}
	return o.AfterExtra == nil
}

func dropElements(v *hujson.Value, drop func(*hujson.Value) bool) bool {
	a := array(v)
	if a == nil || len(a.Elements) == 0 {
		return false
	}
	var kept []hujson.Value
	var comments hujson.Extra
	for _, e := range a.Elements {
		if drop(&e) {
			comments = slices.Concat(comments, commentsIn(&e))
			continue
		}
		e.BeforeExtra = slices.Concat(comments, e.BeforeExtra)
		comments = nil
		kept = append(kept, e)
	}
	a.Elements = kept
	a.AfterExtra = slices.Concat(comments, a.AfterExtra)
	if len(kept) > 0 {
		closeList(&kept[len(kept)-1], &a.AfterExtra)
		return false
	}
	return isBlank(a.AfterExtra)
}

func isBlank(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) == 0 }

// commentsIn joins the comments around and within a value.
func commentsIn(root *hujson.Value) (comments hujson.Extra) {
	for v := range root.All() {
		extras := []hujson.Extra{v.BeforeExtra, v.AfterExtra}
		if o := object(v); o != nil {
			extras = append(extras, o.AfterExtra)
		} else if a := array(v); a != nil {
			extras = append(extras, a.AfterExtra)
		}
		comments = append(comments, slices.Concat(slices.DeleteFunc(extras, isBlank)...)...)
	}
	return comments
}

// closeList moves space that stood before a comma out of the item that is now
// last, where hujson would take it as a wish for a trailing comma.
func closeList(last *hujson.Value, closing *hujson.Extra) {
	if last.AfterExtra != nil {
		*closing = slices.Concat(last.AfterExtra, *closing)
		last.AfterExtra = nil
	}
}

// style is a file's line ending and indentation, for what is added to it.
type style struct{ newline, indent string }

func styleOf(root hujson.Value) style {
	s := style{"\n", "  "}
	if bytes.Contains(root.Pack(), []byte("\r\n")) {
		s.newline = "\r\n"
	}
	if members := object(&root).Members; len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && strings.Trim(before[i+1:], " \t") == "" {
			s.indent = before[i+1:]
		}
	}
	return s
}

func (s style) line(depth int) hujson.Extra {
	return hujson.Extra(s.newline + strings.Repeat(s.indent, depth))
}

// child returns an object's member, set to empty if it is missing or null.
func (s style) child(parent *hujson.Value, name string, empty hujson.ValueTrimmed, depth int) *hujson.Value {
	if v := member(parent, name); v != nil {
		if v.Value.Kind() == 'n' {
			v.Value = empty
		}
		return v
	}
	o := object(parent)
	if len(o.Members) == 0 && isBlank(o.AfterExtra) {
		o.AfterExtra = s.line(depth - 1)
	}
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: s.line(depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return &o.Members[len(o.Members)-1].Value
}

func (s style) append(a *hujson.Array, value any, depth int) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(s.indent, depth), s.indent)
	_ = encoder.Encode(value) // strings and numbers always encode, and then parse
	v, _ := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(out.Bytes()), []byte("\n"), []byte(s.newline)))
	v.BeforeExtra = s.line(depth)
	if len(a.Elements) == 0 && isBlank(a.AfterExtra) {
		a.AfterExtra = s.line(depth - 1)
	}
	a.Elements = append(a.Elements, v)
}
