package transcripts

import "slices"

// Find looks for a running conversation whose hooks name no transcript.
func (a *Agent) Find(root, session string) (c Conversation, found bool) {
	finder := Finder{only: a}
	all := func(string) bool { return true }
	list := finder.List(Project{Roots: []string{root}, Holds: all, Adopts: all}).Conversations
	if i := slices.IndexFunc(list, func(c Conversation) bool { return c.Session == session }); i >= 0 {
		return list[i], true
	}
	return c, false
}

// ReadWithInputs gives the entries of [Conversation.Read], with the Input of each Tool.
func (c Conversation) ReadWithInputs() ([]Entry, error) {
	t, err := c.read(true)
	return t.Entries, err
}
